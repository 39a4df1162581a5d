// What a user of the packaged extension sees, in real VS Code.
import { copyFileSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TIMEOUT_MS } from '../e2e/harness/browser.mjs';
import { launchVSCode } from '../e2e/harness/index.mjs';
import { provideInput } from './inputs.mjs';
import { createTimeRow, formatSize } from './report.mjs';
import { computePercentile } from './statistics.mjs';

const POLL_MS = 20;
const SETTLE_MS = 3000;
const KEY_MS = 700;

/** Returns a reader of the events that hostWatch.cjs has logged. */
async function watchHost(vscode) {
  const extensions = join(vscode.profile, 'extensions');
  const dist = join(
    extensions,
    readdirSync(extensions).find((name) => name.includes('gc-lens')),
    'dist',
  );
  renameSync(join(dist, 'extension.js'), join(dist, 'watched.js'));
  copyFileSync('test/bench/hostWatch.cjs', join(dist, 'extension.js'));
  await vscode.reloadWindow();
  return () => JSON.parse(`[${readFileSync(join(dist, 'host.jsonl'), 'utf8').trim().replaceAll('\n', ',')}]`);
}

/** Runs in the view: whether the lanes show any goroutine running. */
function hasPaintedLanes(canvases) {
  return canvases.slice(0, 1).some((canvas) => {
    if (canvas.width === 0) return false;
    const context = new OffscreenCanvas(canvas.width, canvas.height + 1).getContext('2d');
    context.fillStyle = getComputedStyle(document.body).getPropertyValue('--category-Running');
    context.fillRect(0, 0, 1, 1);
    context.drawImage(canvas, 0, 1);
    const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height + 1).data.buffer);
    return pixels.includes(pixels[0], 1);
  });
}

/** From the click on the file. Playwright's own waits poll too slowly. */
async function measureFirstPaintMs({ page, view }, name) {
  const file = page.getByRole('treeitem', { name, exact: true });
  await file.hover();
  const startMs = performance.now();
  await page.mouse.down();
  await page.mouse.up();
  while (
    !(await view
      .locator('.tracks canvas')
      .evaluateAll(hasPaintedLanes)
      .catch(() => false))
  ) {
    if (performance.now() - startMs > TIMEOUT_MS) throw new Error(`${name} was never drawn.`);
    await sleep(POLL_MS);
  }
  const ms = performance.now() - startMs;
  await view
    .getByRole('progressbar', { name: 'Reading the file' })
    .waitFor({ state: 'detached', timeout: 4 * TIMEOUT_MS });
  await view.getByRole('progressbar').first().waitFor({ state: 'detached' });
  return ms;
}

/** Zooms in by steps, and pans both ways at each. The measure covers the draw calls, not Chromium's rasterising. */
async function measureFrameTimes({ page, view }) {
  const lanes = view.getByRole('application', { name: /^Timeline lanes/ });
  await lanes.evaluate(() => {
    window.frameTimes = [];
    new PerformanceObserver((list) => {
      window.frameTimes.push(...list.getEntriesByName('gc-lens:frame').map(({ duration }) => duration));
    }).observe({ entryTypes: ['measure'] });
  });
  await lanes.focus();
  for (const key of 'wdwawdwawdws') await page.keyboard.press(key, { delay: KEY_MS });
  return lanes.evaluate(() => window.frameTimes);
}

async function* measure(vscode, files) {
  const readHostEvents = await watchHost(vscode);
  await vscode.open('main.go');
  await vscode.closeAllEditors();
  // Other extensions share the host, and are still starting.
  await sleep(SETTLE_MS);
  const startMs = Date.now();
  for (const { name, bytes, framesTitle } of files) {
    yield createTimeRow(
      `First picture of ${name}, ${formatSize(bytes)}`,
      await measureFirstPaintMs(vscode, name),
      1000,
    );
    if (framesTitle) {
      const times = await measureFrameTimes(vscode);
      const lanes = await vscode.view.locator('.lane-title').count();
      yield createTimeRow(
        `${framesTitle}: drawing ${lanes} lanes, p95`,
        computePercentile(times, 0.95),
        16,
        ` of ${times.length} frames`,
      );
    }
    await vscode.closeAllEditors();
  }
  const hostEvents = readHostEvents();
  const blockingTimes = hostEvents.filter(({ atMs }) => atMs > startMs).map(({ holdMs = 0 }) => holdMs);
  yield createTimeRow('Extension host: longest hold of the main thread', Math.max(0, ...blockingTimes), 50);
  yield createTimeRow('Extension host: activation, with loading the script', hostEvents[0].activationMs, 50);
}

export async function* measureEditorRows() {
  const files = [
    await provideInput('shop-small.trace'),
    { ...(await provideInput('shop.trace')), framesTitle: 'Shop' },
    { ...(await provideInput('procs.trace')), framesTitle: '64 Ps' },
    await provideInput('shop-1gb.trace'),
  ];
  const vscode = await launchVSCode({ files: { 'main.go': 'media/sample/main.go' }, width: 1920, height: 1080 });
  try {
    for (const { name, path } of files) symlinkSync(path, join(vscode.workspace, name));
    yield* measure(vscode, files);
  } finally {
    await vscode.close();
  }
}
