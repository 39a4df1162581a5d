import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { listProfileArguments } from '../../../scripts/lib/profile.mjs';
import { provideGo } from '../../../scripts/lib/tools.mjs';
import { root } from '../../../scripts/lib/vsix.mjs';
import { startBrowserSession } from '../harness/browser.mjs';
import { provideDesktopCode, selectTestHost } from '../harness/desktop.mjs';
import { createScratch } from '../harness/scratch.mjs';

const files = {
  '.': 'media/sample',
  'shop-1.22.trace': 'test/fixtures/go/shop-1.22.trace',
  'mangled.trace': 'test/fixtures/saved/powershell-redirect.trace',
};
// Inside the extension's directory, where `require('vscode')` gives the suite the extension's own API.
const suite = join(root, '.vscode-test/suite.js');

/** Each of these runs the suite and returns its workspace. */
const HOSTS = {
  async desktop() {
    const { profile, workspace, remove } = createScratch(files);
    onTestFinished(remove);
    await runTests({
      vscodeExecutablePath: await provideDesktopCode(),
      extensionDevelopmentPath: root,
      extensionTestsPath: suite,
      launchArgs: [workspace, '--disable-extensions', ...listProfileArguments(profile)],
      // Inherited from a VS Code terminal, it would run the executable as Node.js.
      extensionTestsEnv: { ELECTRON_RUN_AS_NODE: undefined },
    });
    return workspace;
  },

  async 'code-server'() {
    const { page, url, workspace, close } = await startBrowserSession({ files });
    onTestFinished(close);
    const toRemoteUri = (path) => `vscode-remote://${new URL(url).host}${pathToFileURL(path).pathname}`;
    const payload = [
      ['extensionDevelopmentPath', toRemoteUri(root)],
      ['extensionTestsPath', toRemoteUri(suite)],
    ];
    let finish: (status: unknown) => void;
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    await page.exposeFunction('codeAutomationExit', finish);
    await page.exposeFunction('codeAutomationLog', () => {});
    await page.goto(`${url}&payload=${encodeURIComponent(JSON.stringify(payload))}`);
    expect(await finished).toBe(0);
    return workspace;
  },
};

const host = await selectTestHost();

test(`the extension-host suite passes (${host})`, { timeout: 400_000 }, async () => {
  const define = { GO_PATH: JSON.stringify(provideGo()) };
  buildSync({
    define,
    entryPoints: [join(root, 'test/e2e/host/suite.ts')],
    outfile: suite,
    format: 'cjs',
    platform: 'node',
  });
  const workspace = await HOSTS[host]();
  const results = Object.entries(JSON.parse(readFileSync(join(workspace, 'results.json'), 'utf8')));
  expect(results).not.toHaveLength(0);
  for (const [scenario, result] of results) expect.soft(result, scenario).toBe('passed');
});
