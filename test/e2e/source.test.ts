import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { provideGo } from '../../scripts/lib/tools.mjs';
import { buildV2Trace, createRunningStatus } from '../unit/go/traceBuilder';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

const OTHER_BUILDS = ['shop-1.26-absolute-paths.trace', 'shop-1.8.trace'];
const files = {
  '.': 'media/sample',
  'jdk25-zgc.jfr': 'test/fixtures/jfr/jdk25-zgc.jfr',
  'jvm/src/main/java/GcWorkload.java': 'test/fixtures/jfr/GcWorkload.java',
  ...Object.fromEntries(OTHER_BUILDS.map((name) => [name, `test/fixtures/go/${name}`])),
};
const settings = { 'gcLens.goPath': provideGo(), 'editor.minimap.enabled': false };

let vscode: Workbench;
useVSCode({ files, settings, width: 1700 }, (launched) => {
  vscode = launched;
});

const getLink = (name) => vscode.view.getByRole('link', { name }).first();

async function showProfile(trace) {
  await vscode.open(trace);
  await vscode.run('GC Lens: Show GC blocking profile');
}

function write(path, content) {
  mkdirSync(dirname(join(vscode.workspace, path)), { recursive: true });
  writeFileSync(join(vscode.workspace, path), content);
}

/** A synthetic trace with one assist wait of 5 ms at the frame. */
function writeTrace(name, frame) {
  const wait = [1e6, 'GoBlock', 'GC mark assist wait for work', [frame]];
  write(name, buildV2Trace([{ 1: [...createRunningStatus(0, 0, 1), wait, [6e6, 'GoUnblock', 1, 1, 0]] }]));
}

const WORK = 'package main\n\nfunc work() {\n\tallocate()\n}\n\nfunc rest() {\n}\n';

test('the hint on line 99 changes with the selected range, and its hover leads to the timeline', async () => {
  await showProfile('shop-1.26.trace');
  await getLink('main.renderPage main.go:99').click();
  const line = vscode.sourceLine(/size\/8\)/);
  await expect.poll(() => line.innerText()).toMatch(/GC\s2\.6\d\ss\s·\s782\sassist\swaits/);

  const { x, y, width } = await vscode.view.locator('.tracks').boundingBox();
  await vscode.page.mouse.move(x + width * 0.4, y + 40);
  await vscode.page.mouse.down();
  await vscode.page.mouse.move(x + width * 0.6, y + 40, { steps: 4 });
  await vscode.page.mouse.up();
  await expect.poll(() => line.innerText()).toMatch(/GC\s\d+\sms\s·\s\d+\sassist\swaits/);

  const hover = await vscode.hoverOver(line.getByText('make'), 'lost to GC');
  const longest = hover.getByRole('link', { name: /^\d/ }).first();
  const duration = await longest.innerText();
  await longest.click();
  await vscode.view.getByRole('tab', { name: 'Selection' }).click();
  await vscode.view.getByRole('tabpanel').getByRole('link', { name: 'Zoom to it' }).waitFor();
  await vscode.view.getByRole('tabpanel').getByText(duration).first().waitFor();
});

test("a function's lens leads to its waits", async () => {
  await showProfile('shop-1.26.trace');
  await getLink('main.renderPage main.go:99').click();
  await vscode.lens('79% of all time lost to GC').click();
  await vscode.view.getByText('GC blocking: main.renderPage').first().waitFor();
});

test.each(OTHER_BUILDS)('the paths of %s lead to line 99', async (trace) => {
  await showProfile(trace);
  await getLink('main.renderPage main.go:99').click();
  await vscode.waitForCursor('main.go', 99);
});

test('a standard library frame opens in GOROOT', async () => {
  await showProfile('shop-1.26.trace');
  const frame = getLink(/^runtime\.gcAssistAlloc mgcmark\.go:\d+/);
  const [, line] = (await frame.getAttribute('aria-label')).split(':');
  await frame.click();
  await vscode.waitForCursor('mgcmark.go', line);
});

test("a JVM's allocation stalls lead to the allocating line, which has a hint", async () => {
  await showProfile('jdk25-zgc.jfr');
  const frame = getLink(/GcWorkload\.java:\d+/);
  const line = (await frame.getAttribute('aria-label')).split(':').at(-1);
  await frame.click();
  await vscode.waitForCursor('GcWorkload.java', line);
  await vscode
    .sourceLine(/new\s.*GC\s.*allocation\sstall/)
    .first()
    .waitFor();
});

test('of several matching files the user chooses once', async () => {
  for (const copy of ['one', 'two']) {
    write(`${copy}/go.mod`, 'module example.com/twin\n');
    write(`${copy}/twin.go`, WORK);
  }
  writeTrace('twin.trace', ['main.work', 'example.com/twin/twin.go', 4]);
  await showProfile('twin.trace');
  await getLink('main.work twin.go:4').click();
  await vscode.row('two/twin.go').click();
  await vscode.sourceLine(/allocate\(\).*GC\s5\.00\sms/).waitFor();
  await vscode.sourceLine(/func\srest/).click();
  await vscode.waitForCursor('twin.go', 7);
  await getLink('main.work twin.go:4').click();
  await vscode.waitForCursor('twin.go', 4);
});

test('a missing file can be located, and a line that has left its function is pointed out', async () => {
  write('../outside/lost.go', WORK);
  writeTrace('lost.trace', ['main.work', '/build/app/lost.go', 8]);
  await showProfile('lost.trace');
  await getLink('main.work lost.go:8').click();
  await vscode.notification('Could not find /build/app/lost.go').getByRole('button', { name: 'Locate file…' }).click();
  await vscode.chooseFile('Locate lost.go', join(vscode.workspace, '../outside/lost.go'));
  await vscode.waitForCursor('lost.go', 8);
  await vscode
    .notification('no longer seems to be in main.work')
    .getByRole('button', { name: 'Go to function' })
    .click();
  await vscode.waitForCursor('lost.go', 3);
});

test('markup and command links in names stay text in hovers and messages', async () => {
  const markup = '<img src=x> **b** [run](command:gcLens.showLog) $(zap)';
  write('marked.go', WORK);
  writeTrace('marked.trace', [`main.work.${markup}`, 'example.com/shop/marked.go', 4]);
  await showProfile('marked.trace');
  await getLink(/marked\.go:4/).click();
  const line = vscode.sourceLine(/allocate\(\)\s?GC\s5\.00\sms\s·\s1\sassist\swait$/);
  const hover = await vscode.hoverOver(line.getByText('allocate'), markup);
  expect(await hover.getByRole('link').allInnerTexts()).toEqual(['Why does this allocate?', '5.00 ms', 'Show all']);
  expect(await hover.locator('.rendered-markdown').locator('img, .codicon').count()).toBe(0);

  await vscode.closeAllEditors();
  writeTrace('missing.trace', ['main.work', `/${markup}/missing.go`, 4]);
  await showProfile('missing.trace');
  await getLink(/missing\.go:4/).click();
  const message = vscode.notification('command:gcLens.showLog').locator('.notification-list-item-message');
  await message.waitFor();
  expect(await message.locator('a').count()).toBe(0);
});
