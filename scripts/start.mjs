// Builds the extension and opens a copy of the sample project with it, leaving the user's own VS Code profile alone.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCodeServer } from './lib/codeServer.mjs';
import { buildSpawnArguments, currentSystem } from './lib/platform.mjs';
import { cacheDirectory, findDesktopCode, provideCodeServer } from './lib/tools.mjs';
import { provideVsix, root } from './lib/vsix.mjs';

const sample = join(cacheDirectory, 'sample');
const trace = join(sample, 'shop-1.26.trace');

function openInDesktop(code) {
  const args = ['--new-window', `--extensionDevelopmentPath=${root}`, sample];
  return spawnSync(...buildSpawnArguments(currentSystem, code, args, { stdio: 'inherit' })).status === 0;
}

async function openInCodeServer(vsix) {
  const profile = join(cacheDirectory, 'profile');
  const server = await startCodeServer({ program: provideCodeServer(), profile, vsix });
  const address = new URL(server.url);
  address.searchParams.set('folder', sample);
  console.log(`Open ${address}\nPassword: ${server.password}`);
  console.log('Ctrl+C stops the server.');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => server.stop());
}

function printProfile(vsix, reason) {
  execFileSync(process.execPath, [join(root, 'dist/cli.js'), 'profile', trace, '--kind', 'gc'], { stdio: 'inherit' });
  console.log(`\nThat is the sample's GC blocking profile. No editor could be started: ${reason}`);
  console.log(`Or get VS Code from https://code.visualstudio.com and run: code --install-extension ${vsix}`);
}

console.log('Building GC Lens…');
const vsix = provideVsix();
cpSync(join(root, 'media/sample'), sample, { recursive: true, force: false });
// The extension opens the trace when it sees this file. Opened at VS Code's start, it would get the text editor.
writeFileSync(join(sample, '.gc-lens-sample'), '');
const code = findDesktopCode();
if (code && openInDesktop(code)) {
  console.log('The sample opens in a new VS Code window.');
} else {
  await openInCodeServer(vsix).catch((error) => printProfile(vsix, error.message));
}
