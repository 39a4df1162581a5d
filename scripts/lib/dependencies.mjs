// Imports only built-in modules, since it runs before any dependency is installed.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** Whether each package that the lockfile in `directory` requires on every platform is installed, at that version. */
export function hasCurrentDependencies(directory) {
  return Object.entries(readJson(join(directory, 'package-lock.json')).packages).every(([path, entry]) => {
    if (path === '' || entry.optional || entry.devOptional) return true;
    const manifestPath = join(directory, path, 'package.json');
    return existsSync(manifestPath) && readJson(manifestPath).version === entry.version;
  });
}

/** Runs `npm ci` in the working directory if needed. The caller must be an npm script, which sets npm_execpath. */
export function installDependencies() {
  if (hasCurrentDependencies('.')) return;
  const args = ['ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' });
}
