import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
export const vsixPath = join(root, `${manifest.name}-${manifest.version}.vsix`);

function getNewestInputMtimeMs() {
  const directoryFiles = ['src', 'webview', 'media', 'scripts', 'docs']
    .filter((directory) => existsSync(join(root, directory)))
    .flatMap((directory) =>
      readdirSync(join(root, directory), { recursive: true }).map((name) => join(directory, name)),
    );
  const inputs = [...directoryFiles, 'package.json', 'package-lock.json', '.vscodeignore', 'README.md', 'CHANGELOG.md'];
  return Math.max(...inputs.map((path) => statSync(join(root, path)).mtimeMs));
}

/** Builds and packages the extension, unless the package is newer than all that goes into it. */
export function provideVsix() {
  if (!existsSync(vsixPath) || statSync(vsixPath).mtimeMs < getNewestInputMtimeMs()) {
    execFileSync(process.execPath, [join(root, 'scripts/package.mjs')], { cwd: root, stdio: ['ignore', 'ignore', 2] });
  }
  return vsixPath;
}
