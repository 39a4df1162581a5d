// Downloads desktop VS Code and drives its Electron window, with a profile of its own.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { buildSpawnArguments, currentSystem, listTestHosts } from '../../../scripts/lib/platform.mjs';
import { listProfileArguments, QUIET_SETTINGS, writeSettings } from '../../../scripts/lib/profile.mjs';
import { cacheDirectory } from '../../../scripts/lib/tools.mjs';
import { TIMEOUT_MS } from './browser.mjs';
import { createScratch } from './scratch.mjs';

/** Playwright cannot reach native dialogs and menus. */
const DESKTOP_SETTINGS = {
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'update.mode': 'none',
};

const DESKTOP_FLAGS = [
  // Ubuntu restricts the user namespaces that the sandbox of an unpacked archive needs.
  '--no-sandbox',
  '--disable-gpu',
  '--disable-updates',
  '--disable-telemetry',
  '--disable-crash-reporter',
  '--skip-welcome',
  '--skip-release-notes',
  // The system's keychain would ask for a password.
  '--use-inmemory-secretstorage',
];

/** Returns the path of the executable. */
export function provideDesktopCode() {
  const version = process.env.GCLENS_VSCODE_VERSION || 'stable';
  return downloadAndUnzipVSCode({ version, cachePath: join(cacheDirectory, 'vscode') });
}

/** Desktop VS Code if it can run and be downloaded, else code-server. Child processes inherit the selection. */
export async function selectTestHost() {
  const [preferredHost, fallbackHost] = listTestHosts(currentSystem);
  let host = preferredHost;
  try {
    if (host === 'desktop') await provideDesktopCode();
  } catch (error) {
    if (!fallbackHost) throw error;
    console.error(`Using ${fallbackHost}, since desktop VS Code could not be downloaded: ${error.message}`);
    host = fallbackHost;
  }
  process.env.GCLENS_TEST_HOST = host;
  return host;
}

/** Desktop VS Code with a fresh profile, the extension installed, and the workspace open. */
export async function startDesktopSession({ files, vsix, settings, env, askForTrust, width, height, scale }) {
  const executablePath = await provideDesktopCode();
  const { workspace, profile, remove } = createScratch(files);
  const settingsPath = writeSettings(profile, 'User', { ...QUIET_SETTINGS, ...DESKTOP_SETTINGS, ...settings });
  // Inherited from a VS Code terminal, these would run the executable as Node.js, or hand the call to that window.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ELECTRON_RUN_AS_NODE$|VSCODE_)/.test(name));
  const options = { env: { ...Object.fromEntries(inherited), ...env } };
  const args = listProfileArguments(profile);
  let application;
  const close = async () => {
    await application?.close();
    remove();
  };
  try {
    const launcher = resolveCliPathFromVSCodeExecutablePath(executablePath);
    execFileSync(...buildSpawnArguments(currentSystem, launcher, [...args, '--install-extension', vsix], options));
    args.push(...DESKTOP_FLAGS, `--force-device-scale-factor=${scale}`);
    if (!askForTrust) args.push('--disable-workspace-trust');
    application = await _electron.launch({ ...options, executablePath, args: [...args, workspace] });
    application.context().setDefaultTimeout(TIMEOUT_MS);
    const page = await application.firstWindow();
    await page.setViewportSize({ width, height });
    const readClipboard = () => application.evaluate(({ clipboard }) => clipboard.readText());
    return { page, workspace, profile, settingsPath, readClipboard, close };
  } catch (error) {
    await close();
    throw error;
  }
}
