import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SHOP } from './traceView';

export function defineFileScenarios(trace) {
  const read = (name) => readFileSync(join(trace.vscode.workspace, name));
  const write = (name, bytes) => writeFileSync(join(trace.vscode.workspace, name), bytes);
  const getBanner = () => trace.view.locator('.banner');
  const getHeadline = () => trace.view.locator('.headline');

  it('says why a file is refused, and shows it once it is written', async () => {
    write('late.trace', '');
    await trace.open('late.trace');
    await trace.waitForText(trace.view.getByRole('alert'), /empty/);
    await trace.expectAccessible();
    write('late.trace', read(SHOP));
    await trace.waitForText(getHeadline(), /31 GCs/);
  });

  it('reports what a truncated file has lost', async () => {
    write('cut.trace', read(SHOP).subarray(0, 500_000));
    await trace.open('cut.trace');
    await trace.waitForText(getBanner(), /trace\.Stop/);
    await trace.expectAccessible();
    await trace.button('Dismiss the problems').click();
    await getBanner().waitFor({ state: 'detached' });
  });

  it('reaches both of two appended traces, and leaves the selection behind', async () => {
    write('two.trace', Buffer.concat([read(SHOP), read('convoy.trace')]));
    await trace.open('two.trace');
    await trace.drag(trace.view.locator('.tracks'), 0.1, 0.2);
    await trace.view.locator('.chip').waitFor();
    await trace.view.getByRole('combobox', { name: 'Part of the file' }).selectOption({ index: 1 });
    await trace.showTab('Profile');
    await trace.link(/^main\.restock/).waitFor();
    expect(await trace.view.locator('.chip').count()).toBe(0);
  });

  it('opens a window, moves it on the overview, and keeps it through a reload', async () => {
    await trace.open(SHOP);
    await trace.button('Open time range…').click();
    await trace.vscode.answer('Open time range', '500ms-1s');
    await trace.waitForText(getBanner(), /0\.50–1\.00 s of 2\.50 s/);
    await trace.drag(trace.view.locator('.overview'), 0.3, 0.7);
    await trace.waitForText(getBanner(), /1\.50–2\.00 s of 2\.50 s/);
    await trace.showTab('Profile');
    await trace.button('Scheduler').click();
    await trace.drag(trace.view.locator('.tracks'), 0.2, 0.4);
    const range = await trace.view.locator('.chip').innerText();
    await trace.expectAccessible();

    await trace.vscode.reloadWindow();
    await trace.waitForText(trace.panel, /waiting to run/);
    await trace.waitForText(getBanner(), /1\.50–2\.00 s of 2\.50 s/);
    expect(await trace.view.locator('.chip').innerText()).toBe(range);
    await trace.button('Load all').click();
    await expect.poll(() => trace.getVisibleRange()).toBe('0.00–2.50 s');
  });
}
