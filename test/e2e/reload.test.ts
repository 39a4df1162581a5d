import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildV2Trace, createRunningStatus } from '../unit/go/traceBuilder';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';
import { SHOP, TraceView } from './views/traceView';

const trace = new TraceView();
let vscode: Workbench;
useVSCode({ width: 1700, settings: { 'editor.minimap.enabled': false } }, (launched) => {
  vscode = launched;
  trace.vscode = launched;
});

const writeFile = (name, content) => writeFileSync(join(vscode.workspace, name), content);
const getLink = (name) => vscode.view.getByRole('link', { name }).first();

/** Synthetic: each goroutine, in this order, has one assist wait in work.go. */
function writeTrace(name, goroutineIds, waitMs = 5) {
  const frame = ['main.work', 'example.com/shop/work.go', 4];
  const threads = goroutineIds.map((id, index) => [
    index + 1,
    [
      ...createRunningStatus(index, index, id),
      [1e6, 'GoBlock', 'GC mark assist wait for work', [frame]],
      [(1 + waitMs) * 1e6, 'GoUnblock', id, 1, 0],
    ],
  ]);
  writeFile(name, buildV2Trace([Object.fromEntries(threads)]));
}

async function openTimeRange(range) {
  await vscode.run('GC Lens: Open time range…');
  await vscode.answer('Open time range', range);
  await vscode.view.getByText(/^Showing /).waitFor();
}

test('a pin and the scope follow their goroutine when the file is rewritten, and say when it is gone', async () => {
  writeTrace('pins.trace', [11, 22]);
  await trace.open('pins.trace');
  const filter = vscode.view
    .getByRole('searchbox', { name: /lanes/i })
    .or(vscode.view.getByRole('textbox', { name: /lanes/i }));
  await filter.fill('22');
  const lane = vscode.view.locator('.scrolling-titles .lane-title.spans', { hasText: '22' }).first();
  await lane.hover();
  await lane.getByRole('button', { name: /^Limit the views/ }).click();
  await lane.getByRole('button', { name: /^Pin/ }).click();
  await filter.fill('');
  await trace.showTab('Profile');
  const pinnedLane = vscode.view.locator('.lane-titles > .lane-title').last();

  writeTrace('pins.trace', [22, 33, 11], 7);
  await trace.waitForText(trace.panel, /7\.00 ms/);
  expect(await trace.panel.innerText()).not.toMatch(/21\.0 ms/);
  await trace.waitForText(pinnedLane, /22/);
  await trace.waitForText(vscode.view.locator('.chip'), /22/);

  writeTrace('pins.trace', [11, 33]);
  await vscode.view.getByText(/limited to .*22, which is not in this recording/).waitFor();
  await vscode.view.getByText(/Pinned, but not in this recording: .*22/).waitFor();
  await trace.expectAccessible();
  await trace.button('Unpin').click();
  await trace.button('Remove the limit').click();
  await vscode.view.locator('.banner').first().waitFor({ state: 'detached' });
});

test('hints and links follow a saved edit through a time range and a window reload', async () => {
  await vscode.open(SHOP);
  await vscode.run('GC Lens: Show GC blocking profile');
  await getLink('main.renderPage main.go:99').click();
  const hintedLine = vscode.sourceLine(/size\/8\).*GC/);
  await hintedLine.waitFor();
  writeFile('main.go', `// Inserted.\n${readFileSync(join(vscode.workspace, 'main.go'))}`);

  for (const reload of [() => openTimeRange('1s-1.5s'), () => vscode.reloadWindow()]) {
    await reload();
    await getLink('main.renderPage main.go:99').click();
    await vscode.waitForCursor('main.go', 100);
    await hintedLine.waitFor();
  }
});

test.each(['five', 'nine'])('the hints stay with %s.trace through a window reload', async (name) => {
  writeFile('work.go', 'package main\n\nfunc work() {\n\tallocate()\n}\n');
  writeTrace('five.trace', [1], 5);
  writeTrace('nine.trace', [1], 9);
  await vscode.open('five.trace');
  await vscode.run('View: New Editor Group to the Right');
  await vscode.open('nine.trace');
  await vscode.run('View: New Editor Group to the Right');
  await vscode.open('work.go');
  await vscode.tab(`${name}.trace`).click();
  const hint = vscode.sourceLine(name === 'five' ? /GC\s5\.00\sms/ : /GC\s9\.00\sms/);
  await hint.waitFor();
  await vscode.tab('work.go').click();
  await vscode.reloadWindow();
  for (const index of [0, 1]) {
    await vscode.page
      .frameLocator('iframe.webview.ready:visible')
      .nth(index)
      .frameLocator('#active-frame')
      .getByRole('tab', { name: 'Profile' })
      .waitFor();
  }
  await hint.waitFor();
});

test('the Compare tab survives a window reload, unless the earlier trace has changed', async () => {
  writeTrace('before.trace', [1], 5);
  writeTrace('after.trace', [1], 9);
  await trace.open('after.trace');
  await vscode.run('GC Lens: Compare with an earlier trace…');
  await vscode.row('before.trace').click();
  await trace.waitForText(trace.panel, /before\.trace/);
  await vscode.reloadWindow();
  await trace.waitForText(trace.panel, /before\.trace/);
  writeTrace('before.trace', [1], 6);
  await vscode.reloadWindow();
  await vscode.notification('before.trace has changed').waitFor();
});
