import { describe, expect, test } from 'vitest';
import {
  buildSpawnArguments,
  listChromiumPaths,
  listDesktopCodePaths,
  listProgramPaths,
  listTestHosts,
} from '../../../scripts/lib/platform.mjs';
import { root } from '../../../scripts/lib/vsix.mjs';

const SYSTEMS = {
  linux: { platform: 'linux', env: { PATH: '/usr/bin:/snap/bin' }, homeDirectory: '/home/dev' },
  darwin: { platform: 'darwin', env: { PATH: '/usr/bin:/opt/homebrew/bin' }, homeDirectory: '/Users/dev' },
  win32: {
    platform: 'win32',
    env: {
      PATH: 'C:\\Windows;;"D:\\My Tools\\bin\\"',
      LOCALAPPDATA: 'C:\\Users\\dev\\AppData\\Local',
      ProgramFiles: 'C:\\Program Files',
      'ProgramFiles(x86)': 'C:\\Program Files (x86)',
    },
    homeDirectory: 'C:\\Users\\dev',
  },
};

describe('finding programs', () => {
  test("Windows' PATH has semicolons, quotes and empty entries, and its programs have suffixes", () => {
    expect(listProgramPaths(SYSTEMS.win32, ['go'])).toEqual([
      'C:\\Windows\\go.exe',
      'C:\\Windows\\go.cmd',
      'D:\\My Tools\\bin\\go.exe',
      'D:\\My Tools\\bin\\go.cmd',
    ]);
  });

  test.each([
    ['linux', '/snap/bin/code'],
    ['darwin', '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'],
    ['darwin', '/Users/dev/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'],
    ['win32', 'C:\\Users\\dev\\AppData\\Local\\Programs\\Microsoft VS Code\\bin\\code.cmd'],
    ['win32', 'C:\\Program Files\\Microsoft VS Code\\bin\\code.cmd'],
  ])('on %s, VS Code is found at %s', (platform, path) => {
    expect(listDesktopCodePaths(SYSTEMS[platform])).toContain(path);
  });

  test('PATH takes precedence over an installation directory', () => {
    expect(listDesktopCodePaths(SYSTEMS.darwin).slice(0, 2)).toEqual(['/usr/bin/code', '/opt/homebrew/bin/code']);
  });

  test.each([
    ['linux', '/usr/bin/chromium'],
    ['darwin', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
    ['win32', 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'],
    ['win32', 'C:\\Users\\dev\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe'],
    ['win32', 'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe'],
  ])('on %s, a browser is found at %s', (platform, path) => {
    expect(listChromiumPaths(SYSTEMS[platform])).toContain(path);
  });

  test('unset variables add no path', () => {
    expect(listChromiumPaths({ ...SYSTEMS.win32, env: {} })).toEqual([]);
  });
});

describe('starting programs', () => {
  test('the project root has no trailing separator', () => {
    expect(root).not.toMatch(/[\\/]$/);
  });

  test.each([
    ['--extensionDevelopmentPath=C:\\gc lens\\', '"--extensionDevelopmentPath=C:\\gc lens\\\\"'],
    ['C:\\R&D (old)\\sample', '"C:\\R&D (old)\\sample"'],
    ['C:\\%PATH%\\x', '"C:\\\\"^%"PATH"^%"\\x"'],
  ])('a batch file gets %s as %s', (argument, expected) => {
    expect(buildSpawnArguments(SYSTEMS.win32, 'C:\\VS Code\\code.CMD', [argument], { stdio: 'inherit' })).toEqual([
      `"C:\\VS Code\\code.CMD" ${expected}`,
      [],
      { stdio: 'inherit', shell: true },
    ]);
  });

  test.each([
    ['win32', 'C:\\VS Code\\Code.exe'],
    ['darwin', '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'],
  ])('on %s, %s runs without a shell', (platform, program) => {
    expect(buildSpawnArguments(SYSTEMS[platform], program, ['a b\\'])).toEqual([program, ['a b\\'], {}]);
  });
});

describe('the host of the end-to-end tests', () => {
  test.each([
    ['win32', {}, ['desktop']],
    ['darwin', {}, ['desktop', 'code-server']],
    ['linux', { DISPLAY: ':0' }, ['desktop', 'code-server']],
    ['linux', {}, ['code-server']],
    ['darwin', { GCLENS_TEST_HOST: 'code-server' }, ['code-server']],
    ['linux', { GCLENS_TEST_HOST: 'desktop' }, ['desktop']],
  ])('on %s with %j is one of %j', (platform, env, expected) => {
    expect(listTestHosts({ platform, env })).toEqual(expected);
  });

  test('an unknown host is rejected', () => {
    expect(() => listTestHosts({ platform: 'linux', env: { GCLENS_TEST_HOST: 'web' } })).toThrow(/got web/);
  });
});
