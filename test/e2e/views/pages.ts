import { expect, it } from 'vitest';
import { SHOP } from './traceView';

export function definePageScenarios(trace) {
  const getStatistic = (label) =>
    trace.panel
      .locator('.statistics > div', { has: trace.view.getByText(label, { exact: true }) })
      .first()
      .locator('dd');
  const getFirstRow = async (grid) => (await trace.rows(grid))[0];

  it('opens on findings, which lead to their evidence and on to the timeline', async () => {
    await trace.open(SHOP);
    await trace.waitForText(trace.view.getByRole('tab', { selected: true }), /findings/i);
    await trace.waitForText(trace.panel.getByRole('listitem').first(), /collector[\s\S]*main\.go:99/);
    await trace.expectAccessible();
    await trace.link('GC blocking profile').click();
    await trace.link('3,332 stalls').click();
    const waits = trace.panel.getByRole('grid');
    await expect.poll(() => getFirstRow(waits)).toMatchObject({ Duration: '21.5 ms', Category: 'assist wait' });
    await trace.expectAccessible();
    await trace.link('21.5 ms').click();
    await expect.poll(() => trace.getVisibleRange()).toMatch(/^48\d\.\d+–51\d\.\d+ ms$/);
    await trace.waitForText(trace.lanes.locator('.cursor'), /Goroutine 52/);
    await trace.showTab('Selection');
    await trace.link(/^Woken by/).click();
    await expect.poll(() => trace.lanes.locator('.cursor').innerText()).not.toMatch(/Goroutine 52/);
    await trace.button('Back').click();
    await trace.waitForText(getStatistic('Duration'), /21\.5 ms/);
  });

  it('predicts other settings in the Tuning tab', async () => {
    await trace.open(SHOP);
    await trace.showTab('Tuning');
    const getPredictedCycles = async () => (await trace.rows(trace.grid('Prediction')))[2]?.Predicted;
    await expect.poll(getPredictedCycles).toBe('7');
    await trace.panel.getByRole('combobox', { name: 'GOGC' }).selectOption({ label: '200' });
    await expect.poll(getPredictedCycles).toBe('14');
    await trace.waitForText(trace.panel.locator('code'), /^GOGC=200 GOMEMLIMIT=115MiB$/);
    await trace.expectAccessible();
    await trace.button('Copy').click();
    await trace.button('Copied').waitFor();
  });

  it('lists collections in the GC tab, and shows the worst window of the utilization curve', async () => {
    await trace.open(SHOP);
    await trace.showTab('GC');
    await trace.waitForText(getStatistic('Collections'), /^31$/);
    await trace.grid('Collections').getByRole('button', { name: 'Duration' }).click();
    await expect.poll(async () => (await getFirstRow(trace.grid('Collections')))?.Duration).toMatch(/^[45]\d\.\d ms$/);
    await trace.expectAccessible();
    const whole = await trace.getVisibleRange();
    await trace.view
      .getByRole('navigation')
      .getByRole('button', { name: /utilization/ })
      .click();
    await trace.press('ArrowRight');
    await trace.waitForText(trace.view.locator('.visually-hidden[role=status]'), /0% at 10\.0 µs/);
    await trace.press('Enter');
    await expect.poll(() => trace.getVisibleRange()).not.toBe(whole);
    await trace.press('r');
    await trace.waitForText(getStatistic('Collections'), /^[01]$/);
  });

  it('scrolls through every goroutine, and limits the profile to a group', async () => {
    await trace.open(SHOP);
    await trace.showTab('Goroutines');
    const each = trace.grid('Each goroutine');
    await each.press('End');
    const rowCount = await each.getAttribute('aria-rowcount');
    expect(Number(rowCount)).toBeGreaterThan(2000);
    await each.locator(`[aria-rowindex="${rowCount}"][aria-selected=true]`).waitFor();
    expect(await each.getByRole('row').count()).toBeLessThan(30);
    await trace.expectAccessible();
    const place = await each.boundingBox();
    await trace.press('Shift+Enter');
    await trace.waitForText(getStatistic('Lifetime'), /s$/);
    await trace.press('Alt+ArrowLeft');
    await each.locator(`[aria-rowindex="${rowCount}"][aria-selected=true]`).waitFor();
    await expect.poll(() => each.boundingBox()).toEqual(place);
    await trace.link(/^main\.handler$/).click();
    await trace.waitForText(getStatistic('Goroutines'), /^16$/);
    await trace.link('GC blocking profile').click();
    await trace.waitForText(trace.view.locator('.chip'), /main\.handler/);
    await trace.waitForText(trace.panel.locator('.profile-total'), /^2\.94 s/);
  });

  it('lists tasks, and keeps markup in their logs as text', async () => {
    await trace.open(SHOP);
    await trace.showTab('Tasks');
    await expect.poll(() => getFirstRow(trace.grid('Tasks'))).toMatchObject({ Type: 'checkout', Count: '1,978' });
    await trace.grid('Logs').getByText('<b>#0</b> für Zoë').hover();
    await trace.waitForText(trace.view.getByRole('tooltip'), /^<b>#0<\/b> für Zoë$/);
    expect(await trace.view.locator('b').count()).toBe(0);
    await trace.expectAccessible();
    await trace.grid('Logs').getByRole('link', { name: 'checkout' }).first().click();
    await expect
      .poll(async () => JSON.stringify(await trace.rows(trace.grid('Task tree'))))
      .toMatch(/checkout.*price.*render/);
  });

  it('traces a slow region that never allocates to the line that does', async () => {
    await trace.open('convoy.trace');
    await trace.showTab('Why slow?');
    await trace.button('region lookup').click();
    await trace.waitForText(getStatistic('p99'), /^6\.73 ms$/);
    await expect.poll(() => getFirstRow(trace.grid('Parts'))).toMatchObject({ Part: 'indirect GC' });
    await trace
      .grid('Parts')
      .getByRole('link', { name: /^main\.restock/ })
      .first()
      .waitFor();
    await trace.expectAccessible();
  });

  it('compares with another trace, in a table and a flame graph', async () => {
    await trace.open(SHOP);
    await trace.button('Compare with another recording…').click();
    await trace.vscode.row('older.trace').click();
    await trace.button('per second').click();
    await trace.waitForText(trace.panel, /per second[\s\S]*[+−]\d+%/);
    const flame = trace.panel.getByRole('application', { name: /^Flame graph/ });
    await flame.press('ArrowDown');
    await trace.waitForText(trace.view.locator('.visually-hidden[role=status]'), /^main\.\S+, .* before, .* after$/);
    await trace.expectAccessible();
    await trace.button('Stop comparing').click();
    await trace.view.getByRole('tab', { name: 'Compare' }).waitFor({ state: 'detached' });
  });
}
