// Takes the manual's screenshots from the packaged extension, in real VS Code.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { launchVSCode } from '../test/e2e/harness/index.mjs';
import { root } from './lib/vsix.mjs';

/** Canvases repaint as responses arrive, and the page does not signal the last one. */
const REPAINT_DELAY_MS = 1500;

const directory = join(root, 'media/screenshots');
const vscode = await launchVSCode({
  files: { '.': 'media/sample', 'g1.jfr': 'test/fixtures/jfr/jdk25-g1.jfr' },
  width: 1400,
  height: 860,
  settings: {
    'workbench.activityBar.location': 'hidden',
    'breadcrumbs.enabled': false,
    'editor.minimap.enabled': false,
    'editor.stickyScroll.enabled': false,
    'editor.fontSize': 12,
  },
});
const { page, view } = vscode;

async function saveScreenshot(name, locator) {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(REPAINT_DELAY_MS);
  await locator.screenshot({ path: join(directory, `${name}.png`) });
  console.log(`media/screenshots/${name}.png`);
}

try {
  mkdirSync(directory, { recursive: true });
  await vscode.run('View: Toggle Primary Side Bar Visibility');
  await vscode.open('shop-1.26.trace');
  await view.locator('.findings').waitFor();
  await saveScreenshot('findings', view.locator('.panel'));

  await view.getByRole('tab', { name: 'Profile' }).click();
  await view
    .getByRole('link', { name: /stalls$/ })
    .first()
    .click();
  await view.getByRole('grid').press('ArrowDown');
  await view.getByRole('row', { selected: true }).waitFor();
  await page.keyboard.press('Shift+Enter');
  await view.getByRole('tab', { name: 'Selection' }).click();
  await view.getByRole('button', { name: 'Zoom out' }).click();
  await saveScreenshot('timeline', view.locator('.app'));

  await vscode.closeAllEditors();
  await vscode.open('g1.jfr');
  await view.getByRole('link', { name: /^GC \d+ by worker$/ }).click();
  await view.getByRole('grid', { name: 'Phases by worker' }).waitFor();
  await saveScreenshot('jvm', view.locator('.app'));

  await vscode.closeAllEditors();
  await vscode.open('shop-1.26.trace');
  await vscode.run('GC Lens: Show GC blocking profile');
  await view.locator('.own-lines').getByRole('link').first().click();
  await vscode.waitForCursor('main.go', 99);
  await page.locator('.codelens-decoration').first().waitFor();
  await view.getByRole('button', { name: 'Flame' }).click();
  await saveScreenshot('profile', page.locator('.part.editor'));
} finally {
  await vscode.close();
}
