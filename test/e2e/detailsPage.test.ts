import { expect, test } from 'vitest';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

let vscode: Workbench;
useVSCode({}, (launched) => {
  vscode = launched;
});

/** The links and images whose target does not exist, or was removed by VS Code. */
const listBrokenElements = () =>
  vscode.view.locator('a:not(#scroll-to-top), img').evaluateAll((elements) =>
    elements
      .filter((element) => {
        const target = element.getAttribute('href') ?? element.getAttribute('src') ?? '';
        return !/^https?:/.test(target) && !document.getElementById(target.slice(1));
      })
      .map(({ outerHTML }) => outerHTML),
  );

test('the details page holds the manual, and neither it nor the changelog has a broken link or image', async () => {
  await vscode.run('Extensions: Show Installed Extensions');
  await vscode.page.locator('.extension-list-item', { hasText: 'GC Lens' }).click();
  await vscode.view.getByRole('heading', { name: 'Manual', exact: true }).waitFor();
  expect(await listBrokenElements()).toEqual([]);
  await vscode.view.getByRole('link', { name: 'Findings', exact: true }).first().click();
  const heading = vscode.view.getByRole('heading', { name: 'Findings', level: 1 });
  await expect
    .poll(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top)))
    .toBeLessThan(50);

  await vscode.page.locator('.extension-editor .navbar').getByText('Changelog').click();
  await vscode.view.getByRole('heading', { name: 'Changelog' }).waitFor();
  expect(await listBrokenElements()).toEqual([]);
});

test('the walkthrough shows the screenshot', async () => {
  await vscode.run('Welcome: Open Walkthrough...');
  await vscode.page.locator('.quick-input-list .monaco-list-row', { hasText: 'GC Lens' }).click();
  const screenshot = vscode.view.getByRole('img');
  await expect.poll(() => screenshot.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(1000);
});
