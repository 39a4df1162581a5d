import { beforeEach, expect, it } from 'vitest';
import { SHOP } from './traceView';

export function defineProfileScenarios(trace) {
  const grid = () => trace.panel.getByRole('grid');
  const total = () => trace.panel.locator('.profile-total');
  const flame = () => trace.panel.getByRole('application', { name: /^Flame graph/ });

  beforeEach(async () => {
    await trace.open(SHOP);
    await trace.showTab('Profile');
  });

  it('leads with the heaviest own line, and follows the category, the kind and the range', async () => {
    await trace.waitForText(
      trace.panel.getByRole('listitem').first(),
      /2\.63 s\s+79%\s+main\.renderPage\s+main\.go:99/,
    );
    await trace.waitForText(total(), /^3\.33 s lost to the GC/);
    await trace.panel.getByRole('button', { name: /^sweep/ }).click();
    await expect.poll(async () => (await trace.rows(grid())).map((row) => row.Cum).join()).toMatch(/^[\d.]+ ms/);
    await trace.button('Network').click();
    await trace.link('main.charge main.go:108').waitFor();
    await trace.button('GC').click();
    await trace.drag(trace.view.locator('.tracks'), 0.01, 0.1);
    await trace.waitForText(total(), /^\d+ ms lost to the GC/);
  });

  it('sorts, filters, copies and follows its table by keyboard', async () => {
    await trace.button('By line').click();
    await trace.button('Flat').click();
    await expect.poll(async () => (await trace.rows(grid()))[0]?.Flat).toMatch(/^2\.\d+ s$/);
    await trace.panel.getByRole('textbox', { name: /^Filter/ }).fill('renderPage');
    await expect.poll(async () => (await trace.rows(grid())).map((row) => row.Function)).toEqual(['main.renderPage']);
    await grid().press('ArrowDown');
    await trace.press('ControlOrMeta+c');
    await expect.poll(() => trace.vscode.readClipboard()).toMatch(/^Function\t.*\r?\nmain\.renderPage\t/);
    await grid().press('Enter');
    await trace.vscode.waitForCursor('main.go', 99);
  });

  it('searches, zooms and opens source in its flame graph', async () => {
    await expect.poll(() => trace.countPixels(flame(), '--own')).toBeGreaterThan(1000);
    await trace.panel.getByRole('textbox', { name: 'Search the flame graph' }).fill('main.handler');
    await trace.waitForText(trace.panel.locator('.flame').getByRole('status'), /^88% matches$/);
    await expect.poll(() => trace.countPixels(flame(), '--match')).toBeGreaterThan(1000);
    await flame().click({ position: { x: 100, y: 27 } });
    await trace.panel
      .locator('.flame')
      .getByRole('link', { name: /^main\.handler / })
      .waitFor();
    expect(await trace.button('Zoom out fully').isEnabled()).toBe(true);
    await trace.showTab('Findings');
    await trace.showTab('Profile');
    await trace.waitForText(trace.panel.locator('.flame'), /88% matches[\s\S]*main\.handler/);
    await flame().focus();
    await trace.press('ArrowDown', 'Enter');
    await trace.vscode.waitForCursor('task.go', 18);
  });

  it('repaints, and stays accessible, in every theme', async () => {
    for (const theme of ['light', 'high-contrast', 'high-contrast-light', 'dark']) {
      await trace.vscode.setTheme(theme);
      await trace.view.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor();
      await expect
        .poll(() => trace.countPixels(trace.view.locator('.tracks'), '--category-GcWorker'))
        .toBeGreaterThan(100);
      await trace.expectAccessible();
    }
  });
}
