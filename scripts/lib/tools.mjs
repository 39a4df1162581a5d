// Finds the programs that `npm start` and the end-to-end tests need, and installs those that are missing.
import { execFileSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { currentSystem, listChromiumPaths, listDesktopCodePaths, listProgramPaths } from './platform.mjs';

export const cacheDirectory =
  process.env.GCLENS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'gc-lens');

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function findOnPath(...names) {
  return listProgramPaths(currentSystem, names).find(isProgram);
}

function findInEnvironment(variable) {
  const path = process.env[variable];
  if (path && !isProgram(path)) throw new Error(`${variable} names ${path}, which is not a program.`);
  return path || undefined;
}

function installFromCondaForge(program, spec, variable, homepage, directory = program) {
  const prefix = join(cacheDirectory, directory);
  // Packages for Windows put their programs in either directory.
  const paths = listProgramPaths(currentSystem, [program], [join(prefix, 'bin'), join(prefix, 'Library/bin')]);
  const installedPath = paths.find(isProgram);
  if (installedPath) return installedPath;
  const conda = findOnPath('micromamba', 'mamba', 'conda');
  if (!conda) {
    throw new Error(
      `${program} is missing. Install it (${homepage}) and put it on PATH or in ${variable}, ` +
        'or install micromamba and run this again.',
    );
  }
  console.error(`Installing ${spec} from conda-forge into ${prefix}`);
  execFileSync(conda, ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', spec], { stdio: ['ignore', 2, 2] });
  const path = paths.find(isProgram);
  if (!path) throw new Error(`${spec} installed no ${program} in ${prefix}. Give its path in ${variable}.`);
  return path;
}

function provideTool(program, spec, variable, homepage) {
  return findInEnvironment(variable) ?? findOnPath(program) ?? installFromCondaForge(program, spec, variable, homepage);
}

export function provideCodeServer() {
  return provideTool('code-server', 'code-server', 'GCLENS_CODE_SERVER', 'https://github.com/coder/code-server');
}

export function provideGo() {
  return provideTool('go', 'go-nocgo=1.26', 'GCLENS_GO', 'https://go.dev/dl');
}

/** The last Go that writes the old trace format. */
export function provideOldGo() {
  const variable = 'GCLENS_GO_1_21';
  return (
    findInEnvironment(variable) ??
    installFromCondaForge('go', 'go-nocgo=1.21', variable, 'https://go.dev/dl', 'go-1.21')
  );
}

/** Not any on PATH: the benchmark compares with this version's reader. */
export function provideJava() {
  return (
    findInEnvironment('GCLENS_JAVA') ??
    installFromCondaForge('java', 'openjdk=25', 'GCLENS_JAVA', 'https://jdk.java.net')
  );
}

export function provideChromium() {
  const found = findInEnvironment('GCLENS_CHROMIUM') ?? listChromiumPaths(currentSystem).find(isProgram);
  if (found) return found;
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) {
    throw new Error(
      'Chromium is missing. Install it (on Debian: sudo apt-get install chromium), or name Chrome in GCLENS_CHROMIUM.',
    );
  }
  const options = { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', 'chromium'], options);
  return findOnPath('chromium');
}

/** Desktop VS Code's launcher, if it is installed. A remote terminal's `code` only talks to its own window. */
export function findDesktopCode() {
  const path = findInEnvironment('GCLENS_CODE') ?? listDesktopCodePaths(currentSystem).find(isProgram);
  return path?.includes('remote-cli') ? undefined : path;
}
