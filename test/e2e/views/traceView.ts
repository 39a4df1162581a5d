import axe from 'axe-core';
import { expect } from 'vitest';

export const SHOP = 'shop-1.26.trace';

/** What a user sees and does in the visible trace view. */
export class TraceView {
  vscode;

  get view() {
    return this.vscode.view;
  }

  get lanes() {
    return this.view.getByRole('application', { name: /^Timeline lanes/ });
  }

  get panel() {
    return this.view.getByRole('tabpanel');
  }

  button(name) {
    return this.view.getByRole('button', { name, exact: true });
  }

  link(name) {
    return this.panel.getByRole('link', { name }).first();
  }

  /** Opens the file in a new view, as the only editor. */
  async open(name) {
    if (await this.vscode.page.locator('.tabs-container .tab').count()) await this.vscode.closeAllEditors();
    await this.vscode.open(name);
    await this.view.getByRole('heading', { level: 1, name }).waitFor();
    await this.view.getByRole('progressbar', { name: 'Reading the file' }).waitFor({ state: 'detached' });
  }

  grid(name) {
    return this.panel.getByRole('grid', { name, exact: true });
  }

  showTab(name) {
    return this.view.getByRole('tab', { name, exact: true }).click();
  }

  async press(...keys) {
    for (const key of keys) await this.vscode.page.keyboard.press(key);
  }

  /** Waits until the element's text matches. */
  waitForText(locator, text) {
    return expect.poll(() => locator.innerText()).toMatch(text);
  }

  /** The visible time range, from the overview's accessible name. */
  async getVisibleRange() {
    return (await this.view.getByRole('img', { name: /^Overview/ }).getAttribute('aria-label')).split(': ')[1];
  }

  /** The texts of a table's rows in view, by column title. */
  rows(grid) {
    return grid.evaluate((element) => {
      const [titles, ...rows] = [...element.querySelectorAll('[role=row]')].map((row) =>
        [...row.children].map((cell) => cell.textContent),
      );
      return rows.map((cells) => Object.fromEntries(cells.map((text, column) => [titles[column], text])));
    });
  }

  /** `from` and `to` are fractions of the element's width. */
  async drag(locator, from, to) {
    const { mouse } = this.vscode.page;
    const { x, y, width, height } = await locator.boundingBox();
    await mouse.move(x + from * width, y + height / 2);
    await mouse.down();
    await mouse.move(x + to * width, y + height / 2, { steps: 3 });
    await mouse.up();
  }

  /** How many pixels of the element's first canvas have the color of this CSS variable. */
  countPixels(locator, variable) {
    return locator
      .locator('canvas')
      .first()
      .evaluate((canvas, name) => {
        const context = new OffscreenCanvas(canvas.width, canvas.height + 1).getContext('2d');
        context.fillStyle = getComputedStyle(document.body).getPropertyValue(name);
        context.fillRect(0, 0, 1, 1);
        context.drawImage(canvas, 0, 1);
        const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height + 1).data.buffer);
        return pixels.filter((pixel) => pixel === pixels[0]).length - 1;
      }, variable);
  }

  /** Runs axe-core on the view, once no query is pending. */
  async expectAccessible() {
    await this.view.getByRole('progressbar').first().waitFor({ state: 'detached' });
    const frame = await (await this.view.locator('body').elementHandle()).ownerFrame();
    await frame.evaluate(`if (!window.axe) { ${axe.source} }`);
    const { violations } = await frame.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ).toEqual([]);
  }
}
