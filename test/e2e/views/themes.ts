import { afterAll, beforeAll, expect, it } from 'vitest';
import { SHOP } from './traceView';

export const THEME_FILES = {
  'gc-log.trace': 'test/fixtures/gclog/jdk25-g1.log.gz',
  'heap.pprof': 'test/fixtures/server/server.heap.pprof',
};

const HALF_WINDOW = { width: 800, height: 900 };

export function defineThemeScenarios(trace) {
  let originalSize = HALF_WINDOW;
  beforeAll(async () => {
    originalSize = await trace.vscode.page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
    await trace.vscode.page.setViewportSize(HALF_WINDOW);
  });
  afterAll(() => trace.vscode.page.setViewportSize(originalSize));

  const listOverflowing = (selector) =>
    trace.view
      .locator(selector)
      .evaluateAll((elements) =>
        elements
          .filter(
            (element) => element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 1,
          )
          .map((element) => element.textContent),
      );

  async function selectTabByKeyboard(name) {
    const selectedTab = trace.view.getByRole('tab', { selected: true });
    await selectedTab.press('Home');
    const tabIndex = (await trace.view.getByRole('tab').allTextContents()).indexOf(name);
    await trace.press(...Array(tabIndex).fill('ArrowRight'));
    await expect.poll(() => selectedTab.textContent()).toBe(name);
  }

  /** `contentByTab` has a selector for each tab, which matches once the tab has its data. */
  async function checkTabs(contentByTab) {
    for (const theme of ['light', 'high-contrast', 'dark']) {
      await trace.vscode.setTheme(theme);
      await trace.view.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor();
      for (const [tab, selector] of Object.entries(contentByTab)) {
        await selectTabByKeyboard(tab);
        await trace.panel.locator(selector).first().waitFor();
        await trace.expectAccessible();
        expect(await trace.panel.evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
      }
    }
    expect(await listOverflowing('.tabs, .legend, .frame-cell > :last-child')).toEqual([]);
    expect((await trace.view.getByRole('tablist').boundingBox()).height).toBeLessThan(40);
  }

  it('shows the tabs of a Go trace and its comparison', { timeout: 180_000 }, async () => {
    await trace.open('shop-1.26-tuned.trace');
    await trace.button('Compare with another recording…').click();
    await trace.vscode.row(SHOP).click();
    await trace.waitForText(trace.panel, /Collections per task fell 69%/);
    await checkTabs({
      Findings: '.findings',
      Tuning: '[role=gridcell]',
      Compare: '[role=gridcell]',
      Allocations: '[role=gridcell]',
    });
  });

  it('leads with a verdict, and has room for the flame graph', async () => {
    await trace.open(SHOP);
    await trace.panel.getByRole('heading', { name: 'The GC is a serious problem here.' }).waitFor();
    await trace.showTab('Profile');
    await trace.panel
      .getByRole('gridcell', { name: /\.go:\d+/ })
      .first()
      .waitFor();
    expect(await listOverflowing('[role=gridcell]:nth-child(2)')).toEqual([]);
    await trace.button('Flame').click();
    const flameBox = await trace.panel.getByRole('application', { name: /^Flame graph/ }).boundingBox();
    const panelBox = await trace.panel.boundingBox();
    expect(flameBox.height).toBeGreaterThan(150);
    expect(flameBox.y + flameBox.height).toBeLessThanOrEqual(panelBox.y + panelBox.height);
  });

  it.each([
    ['g1.jfr', { 'GC workers': '[role=gridcell]' }],
    ['gc-log.trace', { Findings: '.findings', GC: '[role=gridcell]' }],
    ['heap.pprof', { Profile: '[role=gridcell]' }],
  ])('shows the tabs of %s', { timeout: 120_000 }, async (name, contentByTab) => {
    await trace.open(name);
    await checkTabs(contentByTab);
  });
}
