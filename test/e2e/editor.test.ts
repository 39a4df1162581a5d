import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

const SHOP = 'shop-1.26.trace';

// In Restricted Mode, since all that is tested here must work there.
let vscode: Workbench;
useVSCode({ askForTrust: true }, (launched) => {
  vscode = launched;
  // With one trace in the workspace, a command does not ask which to open.
  rmSync(join(vscode.workspace, 'shop-1.26-tuned.trace'));
});

const findHottestLine = () => vscode.view.getByRole('link', { name: 'main.renderPage main.go:99' }).first();
const getButton = (name) => vscode.view.getByRole('button', { name, exact: true });

/** Until the returned function is called, new engine threads run this script. */
function replaceEngine(script) {
  const extensions = join(vscode.profile, 'extensions');
  const path = join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith('gc-lens')),
    'dist/engine.js',
  );
  const real = readFileSync(path);
  const restore = () => writeFileSync(path, real);
  onTestFinished(restore);
  writeFileSync(path, script);
  return restore;
}

test("the command finds the workspace's trace, and its hottest line opens beside it", async () => {
  await vscode.page
    .getByRole('button', { name: /Restricted Mode/ })
    .first()
    .waitFor();
  await vscode.run('GC Lens: Show GC blocking profile');
  await findHottestLine().click();
  await vscode.waitForCursor('main.go', 99);
  expect(await findHottestLine().isVisible()).toBe(true);
  await vscode.sourceLine(/size\/8\).*GC/).waitFor();
});

test('a time range stays open through hiding the tab and reloading the window', async () => {
  await vscode.open(SHOP);
  // A view takes the focus as it loads, and would get the Enter that is meant for the prompt.
  await vscode.view.locator('.findings').waitFor();
  await vscode.run('GC Lens: Open time range…');
  await vscode.answer('Open time range', '1s-1.5s');
  const banner = vscode.view.getByText(/Showing 1\.0+–1\.50* s/);
  await banner.waitFor();
  await vscode.open('go.mod');
  await vscode.tab(SHOP).click();
  await banner.waitFor();
  await vscode.reloadWindow();
  await banner.waitFor();
});

test('a profile is exported as pprof', async () => {
  await vscode.run('GC Lens: Show GC blocking profile');
  await getButton('pprof').click();
  await vscode.chooseFile('Export pprof', join(vscode.workspace, 'gc.pprof'));
  await vscode.notification('Saved').waitFor();
  expect(gunzipSync(readFileSync(join(vscode.workspace, 'gc.pprof'))).includes('main.renderPage')).toBe(true);
});

test('a load can be cancelled, and a crashed reader can be retried', async () => {
  const restore = replaceEngine('setInterval(() => {}, 1000);');
  await vscode.open(SHOP);
  await getButton('Cancel').click();
  replaceEngine('throw new Error("Out of luck.");');
  await getButton('Load again').click();
  await vscode.view.getByText('The trace reader stopped unexpectedly. Out of luck.').waitFor();
  restore();
  await getButton('Retry').click();
  await vscode.view.getByText('31 GCs').first().waitFor();
});

test('an empty file says so, and opens once it is written', async () => {
  writeFileSync(join(vscode.workspace, 'trace.out'), '');
  await vscode.open('trace.out');
  await vscode.view.getByRole('alert').getByText(/empty/).waitFor();
  writeFileSync(join(vscode.workspace, 'trace.out'), readFileSync(join(vscode.workspace, SHOP)));
  await vscode.view.getByText('31 GCs').first().waitFor();
});

test("a text file that is opened from the explorer's menu stays, and says that it has no data", async () => {
  await vscode.page.getByRole('treeitem', { name: 'go.mod', exact: true }).click({ button: 'right' });
  await vscode.page.getByRole('menuitem', { name: 'Open in GC Lens' }).click({ delay: 300 });
  await vscode.view.getByText('go.mod cannot be opened').waitFor();
  await getButton('Open as text').click();
  await vscode.sourceLine(/module\sexample\.com/).waitFor();
  await expect.poll(() => vscode.tab('go.mod').count()).toBe(1);
});

test('the lens on an Android dump, and the command, open the dump in GC Lens', async () => {
  const synthetic =
    '----- pid 7 at 2025-01-02 03:04:05 -----\nCmd line: com.example\nDumping cumulative Gc timings\nTotal GC count: 3\n';
  writeFileSync(join(vscode.workspace, 'anr.txt'), synthetic);
  await vscode.open('anr.txt');
  await vscode.lens('Open in GC Lens').click();
  await vscode.view.getByRole('heading', { name: /anr\.txt/ }).waitFor();

  await vscode.closeAllEditors();
  writeFileSync(join(vscode.workspace, 'second.txt'), synthetic);
  await vscode.open('second.txt');
  await vscode.lens('Open in GC Lens').waitFor();
  await vscode.run('GC Lens: Show GC blocking profile');
  await vscode.view.getByRole('heading', { name: /second\.txt/ }).waitFor();
});

test('the sample opens with its own source, whatever the workspace holds', async () => {
  await vscode.run('GC Lens: Open sample trace');
  await findHottestLine().click();
  await vscode.waitForCursor('main.go', 99);
  await vscode.page
    .locator('.editor-group-container.active .monaco-breadcrumbs', { hasText: 'globalStorage' })
    .waitFor();
});

test("the walkthrough compares the sample's two recordings", async () => {
  await vscode.run('Welcome: Open Walkthrough...');
  await vscode.row('Get started with GC Lens').click();
  await vscode.page.getByText('See whether your fix helped').first().click();
  await vscode.view.getByRole('link', { name: /^Compare the sample/ }).click();
  await vscode.tab('shop-1.26-tuned.trace').waitFor();
  await vscode.view.getByText('Lost to GC per task fell 86%').waitFor();
  expect(await vscode.notification('EEXIST').count()).toBe(0);
  expect(await vscode.tab('shop-1.26-tuned.trace').count()).toBe(1);
});

test('recording is unavailable in an untrusted workspace', async () => {
  await vscode.page.keyboard.press('F1');
  await vscode.input.fill('>GC Lens: trace');
  await vscode.row('GC Lens: Open sample trace').waitFor();
  expect(await vscode.row('GC Lens: Record trace from server…').count()).toBe(0);
});
