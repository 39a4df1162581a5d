import { chromium } from 'playwright-core';
import { startCodeServer } from '../../../scripts/lib/codeServer.mjs';
import { provideChromium, provideCodeServer } from '../../../scripts/lib/tools.mjs';
import { createScratch } from './scratch.mjs';

/** Generous, since a wait ends as soon as it can and the machine may be busy. */
export const TIMEOUT_MS = 45_000;

const OFFLINE_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** code-server with a fresh profile, and a blank page that is logged in to it. */
export async function startBrowserSession({ files, width, height, scale, ...serverOptions }) {
  const executablePath = provideChromium();
  const scratch = createScratch(files);
  const { workspace, profile } = scratch;
  const server = await startCodeServer({ program: provideCodeServer(), profile, ...serverOptions });
  let browser;
  const close = async () => {
    await browser?.close();
    await server.stop();
    scratch.remove();
  };
  try {
    browser = await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
    const context = await browser.newContext({
      viewport: width && { width, height },
      deviceScaleFactor: scale,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(TIMEOUT_MS);
    await context.request.post(`${server.url}login`, { form: { password: server.password }, maxRedirects: 0 });
    const page = await context.newPage();
    const url = `${server.url}?folder=${encodeURIComponent(workspace)}`;
    const readClipboard = () => page.evaluate(() => navigator.clipboard.readText());
    return { page, workspace, profile, settingsPath: server.settingsPath, url, readClipboard, close };
  } catch (error) {
    await close();
    throw error;
  }
}
