import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SHOP } from './traceView';

export function defineNavigationScenarios(trace) {
  const getFlame = () => trace.panel.getByRole('application', { name: /^Flame graph/ });
  const getCursorLine = () => trace.panel.locator('.flame-cursor');

  it('shows the figures of a flame frame, and keeps its keys after a visit to the source', async () => {
    await trace.open(SHOP);
    await trace.showTab('Profile');
    await getFlame().focus();
    await trace.press('ArrowDown', 'ArrowDown');
    await trace.waitForText(getCursorLine(), /task\.go:18\s+[\d.]+ s \(\d+%\)/);
    await trace.press('Enter');
    await trace.vscode.waitForCursor('task.go', 18);
    await trace.button('Flame').click();
    await getFlame().press('Enter');
    await expect.poll(() => getFlame().evaluate(() => document.hasFocus())).toBe(false);
    await trace.press('ControlOrMeta+1');
    await expect.poll(() => getFlame().evaluate(() => document.hasFocus())).toBe(true);
    await trace.press('ArrowUp');
    await trace.waitForText(getCursorLine(), /main\.handler/);
  });

  it('copies a range exactly, and moves the focus to the lanes when its chip is cleared', async () => {
    await trace.open(SHOP);
    await trace.drag(trace.view.locator('.tracks'), 0.1, 0.2);
    await trace.view.getByRole('button', { name: /^Copy for gclens/ }).click();
    await expect.poll(() => trace.vscode.readClipboard()).toMatch(/^--from 0\.2\d{4,8}s --to 0\.[45]\d{4,8}s$/);
    await trace.button('Clear the range').press('Enter');
    await expect.poll(() => trace.lanes.evaluate((lanes) => lanes === document.activeElement)).toBe(true);
  });

  it('says that its file was deleted, until it is written again', async () => {
    const [source, copy] = [SHOP, 'deleted.trace'].map((name) => join(trace.vscode.workspace, name));
    copyFileSync(source, copy);
    await trace.open('deleted.trace');
    rmSync(copy);
    await trace.waitForText(trace.view.locator('.banner'), /deleted\.trace was deleted or moved/);
    copyFileSync(source, copy);
    await trace.view.locator('.banner').waitFor({ state: 'detached' });
  });
}
