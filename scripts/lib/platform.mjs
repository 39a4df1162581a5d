// The differences between Linux, macOS and Windows, as pure functions of a `system`: { platform, env, homeDirectory }.
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';

export const currentSystem = { platform: process.platform, env: process.env, homeDirectory: homedir() };

/** The paths that a program with one of `names` can have in `directories`, by default those of PATH. */
export function listProgramPaths({ platform, env }, names, directories) {
  const { delimiter, join } = platform === 'win32' ? win32 : posix;
  const suffixes = platform === 'win32' ? ['.exe', '.cmd'] : [''];
  // Windows allows quotes around an entry of PATH.
  const searched = directories ?? (env.PATH ?? '').split(delimiter).map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  return names.flatMap((name) =>
    searched.filter(Boolean).flatMap((directory) => suffixes.map((suffix) => join(directory, name + suffix))),
  );
}

/** `relativePaths` below each directory into which the platform's installers put applications. */
function listInstalledPaths({ platform, env, homeDirectory }, relativePaths) {
  const { join } = platform === 'win32' ? win32 : posix;
  const roots = {
    darwin: ['/Applications', join(homeDirectory, 'Applications')],
    win32: [env.LOCALAPPDATA, env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Programs')].concat(
      env.ProgramFiles,
      env['ProgramFiles(x86)'],
    ),
  };
  return (relativePaths[platform] ?? []).flatMap((relativePath) =>
    roots[platform].filter(Boolean).map((root) => join(root, relativePath)),
  );
}

/** The paths that desktop VS Code's launcher can have, in order of preference. */
export function listDesktopCodePaths(system) {
  const installedPaths = listInstalledPaths(system, {
    darwin: ['Visual Studio Code.app', 'Visual Studio Code - Insiders.app'].map(
      (bundle) => `${bundle}/Contents/Resources/app/bin/code`,
    ),
    win32: ['Microsoft VS Code/bin/code.cmd', 'Microsoft VS Code Insiders/bin/code-insiders.cmd'],
  });
  return [...listProgramPaths(system, ['code']), ...installedPaths, ...listProgramPaths(system, ['code-insiders'])];
}

/** The paths that a Chromium-based browser can have, in order of preference. */
export function listChromiumPaths(system) {
  return [
    ...listProgramPaths(system, ['chromium', 'chromium-browser', 'google-chrome', 'chrome']),
    ...listInstalledPaths(system, {
      darwin: ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) => `${name}.app/Contents/MacOS/${name}`),
      win32: ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'],
    }),
  ];
}

/** Backslashes before a closing quote are doubled, or they escape it. cmd.exe expands `%` even inside quotes. */
function quoteForCmd(argument) {
  return argument
    .split('%')
    .map((part) => `"${part.replace(/\\+$/, '$&$&')}"`)
    .join('^%');
}

/** The arguments of `spawn` or `execFile` that run `program`. Windows runs a batch file only through a shell. */
export function buildSpawnArguments({ platform }, program, args, options = {}) {
  return platform === 'win32' && /\.(cmd|bat)$/i.test(program)
    ? [[program, ...args].map(quoteForCmd).join(' '), [], { ...options, shell: true }]
    : [program, args, options];
}

/**
 * The hosts that can run the end-to-end tests, in order of preference. Desktop VS Code needs a display, and
 * conda-forge has no code-server for Windows.
 */
export function listTestHosts({ platform, env }) {
  const requested = env.GCLENS_TEST_HOST;
  if (requested === 'desktop' || requested === 'code-server') return [requested];
  if (requested) throw new Error(`Invalid GCLENS_TEST_HOST: expected desktop or code-server, got ${requested}.`);
  if (platform === 'win32') return ['desktop'];
  return platform === 'darwin' || env.DISPLAY || env.WAYLAND_DISPLAY ? ['desktop', 'code-server'] : ['code-server'];
}
