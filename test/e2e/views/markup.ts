import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { buildV2Trace, createRunningStatus } from '../../unit/go/traceBuilder';
import { SHOP } from './traceView';

const addMarkup = (name) =>
  `${name}<img src=x><b id=injected>b</b><a href="command:x">a</a>[run](command:gcLens.showLog)`;
const [FUNCTION, TASK, REGION, CATEGORY, LOG] = ['main.f', 'task', 'region', 'category', 'log'].map(addMarkup);

/** Synthetic: one goroutine waits 50 ms for an assist, enough for a finding, inside a task and a region, and logs. */
function buildMarkupTrace() {
  const stack = [[FUNCTION, `/${addMarkup('directory')}/main.go`, 4]];
  const events = [
    ...createRunningStatus(0, 0, 1),
    [1e5, 'TaskBegin', 1, 0, TASK, stack],
    [2e5, 'RegionBegin', 1, REGION, stack],
    [3e5, 'Log', 1, CATEGORY, LOG, stack],
    [4e5, 'HeapAlloc', 1 << 20],
    [5e5, 'HeapAlloc', 2 << 20],
    [1e6, 'GoBlock', 'GC mark assist wait for work', stack],
    [51e6, 'GoUnblock', 1, 1, 0],
    [51e6 + 1, 'GoStart', 1, 2],
    [52e6, 'RegionEnd', 1, REGION, stack],
    [53e6, 'TaskEnd', 1, stack],
  ];
  return buildV2Trace([{ 1: events }]);
}

/** A quote or a parenthesis would end a log's message or cause. */
const [CAUSE, THREAD] = ['Cause', 'thread'].map((name) => `${name}<img src=x><b id=injected>b</b>`);
/** Synthetic: a ZGC cycle, and a thread that stalls in it. */
const MARKUP_LOG = `[0.010s][info][gc] Using The Z Garbage Collector
[0.500s][info][gc] Allocation Stall (${THREAD}) 40.000ms
[0.600s][info][gc] GC(0) Garbage Collection (${CAUSE}) 26M(10%)->10M(4%)
`;

export function defineMarkupScenarios(trace) {
  async function expectAsText(locator, ...names) {
    for (const name of names) await expect.poll(() => locator.textContent()).toContain(name);
    expect(await trace.view.locator('img, #injected, [href]:not(link)').count()).toBe(0);
  }

  it('in function, task, region and log names stays text in every tab, hint and tooltip', async () => {
    writeFileSync(join(trace.vscode.workspace, 'marked.trace'), buildMarkupTrace());
    await trace.open('marked.trace');
    const namesByTab = {
      Findings: [FUNCTION],
      Allocations: [FUNCTION],
      Goroutines: [FUNCTION],
      Tasks: [TASK, REGION, CATEGORY, LOG],
      'Why slow?': [TASK, REGION],
      Profile: [FUNCTION],
    };
    for (const [tab, names] of Object.entries(namesByTab)) {
      await trace.showTab(tab);
      await expectAsText(trace.panel, ...names);
    }

    await trace.link(/main\.go:4/).hover();
    await expectAsText(trace.view.getByRole('tooltip'), FUNCTION, addMarkup('directory'));

    await trace.view
      .getByRole('textbox', { name: /^Search/ })
      .first()
      .fill('log<img');
    await trace.press('Enter');
    await trace.showTab('Selection');
    await expectAsText(trace.panel, LOG);
    await expectAsText(trace.lanes, FUNCTION);

    await trace.button('Compare with another recording…').click();
    await trace.vscode.row(SHOP).click();
    await trace.button('per second').click();
    await expectAsText(trace.panel, 'Before is', FUNCTION);
  });

  it("in a pprof file's function names stays text", async () => {
    const input = buildMarkupTrace();
    const output = join(trace.vscode.workspace, 'marked.pprof');
    execFileSync(process.execPath, ['dist/cli.js', 'profile', '-', '--format', 'pprof', '-o', output], { input });
    await trace.open('marked.pprof');
    await expectAsText(trace.panel, FUNCTION);
  });

  it("in a GC log's causes and thread names stays text", async () => {
    writeFileSync(join(trace.vscode.workspace, 'marked-log.trace'), gzipSync(MARKUP_LOG));
    await trace.open('marked-log.trace');
    await trace.showTab('GC');
    await expectAsText(trace.panel, CAUSE);
    await trace.showTab('Threads');
    await expectAsText(trace.panel, THREAD);
  });
}
