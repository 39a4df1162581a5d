import { beforeEach, expect, it } from 'vitest';
import { SHOP } from './traceView';

export function defineTimelineScenarios(trace) {
  const titles = () => trace.lanes.locator('.lane-title .name').allTextContents();
  const tracks = () => trace.view.locator('.tracks');
  const search = async (text) => {
    await trace.view.getByRole('textbox', { name: /^Search functions/ }).fill(text);
    await trace.press('Enter');
  };

  beforeEach(() => trace.open(SHOP));

  it('draws collections, goroutines waiting on GC, assists and workers, with a legend', async () => {
    await expect.poll(titles).toEqual(expect.arrayContaining(['GC / STW', 'Heap', 'Goroutines', 'Proc 0', 'Proc 3']));
    for (const colorCategory of ['GcCycle', 'Heap', 'AssistWait', 'AssistWork', 'GcWorker', 'Running']) {
      await expect
        .poll(() => trace.countPixels(tracks(), `--category-${colorCategory}`), { message: colorCategory })
        .toBeGreaterThan(100);
    }
    await trace.view.getByRole('list', { name: 'Legend' }).getByText('assist wait').hover();
    await trace.waitForText(trace.view.getByRole('tooltip'), /parked until/);
    await trace.lanes.press('?');
    await trace.waitForText(trace.view.getByRole('dialog'), /Zoom in and out/);
    await trace.expectAccessible();
    await trace.press('Escape');
    await trace.view.getByRole('dialog').waitFor({ state: 'detached' });
  });

  it('zooms to nanoseconds while W is held, painting as it goes, and comes back', async () => {
    const whole = await trace.getVisibleRange();
    await trace.lanes.evaluate(() => {
      window.framesPainted = 0;
      new PerformanceObserver((list) => {
        window.framesPainted += list.getEntriesByName('gc-lens:frame').length;
      }).observe({ entryTypes: ['measure'] });
    });
    await trace.lanes.focus();
    await trace.vscode.page.keyboard.down('w');
    await expect.poll(() => trace.getVisibleRange()).toMatch(/^1\.\d{9}–1\.\d{9} s$/);
    expect(await trace.lanes.evaluate(() => window.framesPainted)).toBeGreaterThan(10);
    await trace.vscode.page.keyboard.up('w');
    await trace.press('0');
    await expect.poll(() => trace.getVisibleRange()).toBe(whole);
  });

  it('selects a range by dragging, fits it, and goes back and forward', async () => {
    await trace.drag(tracks(), 0.4, 0.6);
    const chip = trace.view.locator('.chip');
    await trace.waitForText(chip, /1\.00\d?–1\.50\d? s/);
    const whole = await trace.getVisibleRange();
    await trace.press('f');
    await expect.poll(() => trace.getVisibleRange()).toMatch(/^0\.9\d+–1\.5\d+ s$/);
    await trace.press('Alt+ArrowLeft');
    await expect.poll(() => trace.getVisibleRange()).toBe(whole);
    await trace.button('Back').click();
    await chip.waitFor({ state: 'detached' });
    await trace.button('Forward').click();
    await chip.waitFor();
    await trace.press('Escape');
    await chip.waitFor({ state: 'detached' });
  });

  it('describes a span on hover, and opens its source from the Selection tab', async () => {
    await search('gcParkAssist');
    await trace.waitForText(trace.panel.getByRole('heading').first(), /assist wait/i);
    const [lane, area] = [await trace.lanes.locator('.cursor').boundingBox(), await tracks().boundingBox()];
    const middle = [area.x + area.width / 2, lane.y + lane.height / 2];
    await trace.lanes.press('Escape');
    await trace.waitForText(trace.panel, /Nothing is picked/);
    await trace.vscode.page.mouse.move(...middle);
    await trace.waitForText(trace.view.getByRole('tooltip'), /assist wait[\s\S]*Duration/i);
    await trace.vscode.page.mouse.click(...middle);
    await trace.panel
      .getByText(/\d runtime frames/)
      .first()
      .click();
    await trace.link(/^runtime\.gcParkAssist mgcmark\.go:\d+$/).waitFor();
    await trace.expectAccessible();
    const own = trace.link(/^main\.\S+ main\.go:\d+$/);
    const line = (await own.getAttribute('aria-label')).split(':')[1];
    await own.click();
    await trace.vscode.waitForCursor('main.go', line);
  });

  it('is worked by the keyboard alone, and says what is picked', async () => {
    await trace.button('Proc 0').waitFor();
    await trace.lanes.press('Home');
    await trace.press('ArrowRight');
    const announcer = trace.view.locator('.visually-hidden[role=status]');
    await trace.waitForText(announcer, /^Selected .*Duration \d/);
    const first = await announcer.innerText();
    await trace.press('ArrowRight');
    await expect.poll(() => announcer.innerText()).not.toBe(first);
    await trace.press('m');
    await trace.waitForText(announcer, /^Selected the range/);
  });

  it('filters, pins and scopes lanes, and shows them by thread', async () => {
    const filter = trace.view.getByRole('textbox', { name: 'Filter lanes' });
    await trace.button('Proc 2').click();
    await trace.press('p');
    await filter.fill('main.handler');
    await expect.poll(titles).not.toContain('Proc 0');
    expect(await titles()).toContain('Proc 2');
    const group = trace.lanes.getByRole('button', { name: /^main\.handler \(\d+\)$/ });
    await group.click();
    await trace.press('l');
    await trace.waitForText(trace.view.locator('.chip'), /main\.handler/);
    await filter.fill('');
    await trace.button('Thread').click();
    await expect.poll(async () => (await titles()).join()).toMatch(/Thread \d+/);

    await filter.fill('no such lane');
    await trace.waitForText(trace.lanes, /No lane/);
  });

  it('keeps markup in a log as text, and steps through matches', async () => {
    await search('<b>');
    const message = trace.panel.getByText(/<b>#\d+<\/b> für Zoë/).first();
    const first = await message.innerText();
    expect(await trace.view.locator('b').count()).toBe(0);
    await trace.press('Enter');
    await expect.poll(() => message.innerText()).not.toBe(first);
    await trace.press('Shift+Enter');
    await expect.poll(() => message.innerText()).toBe(first);
    await search('[run](command:workbench.action.closeAllEditors)');
    await trace.waitForText(trace.view.getByRole('search'), /No match/);
  });
}
