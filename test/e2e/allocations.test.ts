import { join } from 'node:path';
import { expect, test } from 'vitest';
import { provideGo } from '../../scripts/lib/tools.mjs';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

const files = {
  '.': 'test/workloads/server',
  'server.trace': 'test/fixtures/server/server.trace',
  'after.pprof': 'test/fixtures/server/server.heap.pprof',
  'before.pprof': 'test/fixtures/server/server.heap-base.pprof',
};
const settings = { 'gcLens.goPath': provideGo(), 'editor.minimap.enabled': false };

let vscode: Workbench;
useVSCode({ files, settings, width: 1700 }, (launched) => {
  vscode = launched;
});

test('an attached heap profile gives the lines, their hints, and why they allocate', async () => {
  const { view, page, workspace } = vscode;
  await vscode.open('server.trace');
  await view.getByRole('tab', { name: 'Allocations' }).click();
  await view.getByText('main.main allocated 81% of the bytes').waitFor();
  await view.getByText('By line').click();
  await view.getByText('lines need a heap profile').waitFor();

  await vscode.run('GC Lens: Attach heap profile…');
  await vscode.chooseFile('Attach heap profile', join(workspace, 'after.pprof'));
  await view.getByText('does not cover the same time').waitFor();
  await vscode.run('GC Lens: Subtract base profile…');
  await vscode.chooseFile('Subtract base profile', join(workspace, 'before.pprof'));
  await view.getByText('main.exportReports (main.go:54) allocated 83%').waitFor();

  await view
    .getByRole('grid')
    .getByRole('link', { name: /main\.exportReports/ })
    .first()
    .click();
  const line = vscode.sourceLine(/report\s:=/);
  await expect.poll(() => line.innerText()).toMatch(/119\sMiB\s·\s?GC\s17\.8\sms/);
  const hover = await vscode.hoverOver(line.getByText('make'), 'of the heap profile');
  await hover.getByRole('link', { name: 'Why does this allocate?' }).click();
  await page.locator('.marker-widget', { hasText: /escapes\sto\sheap/ }).waitFor({ timeout: 120_000 });
}, 240_000);

test('a pprof file opens on its default sample type, and offers the others', async () => {
  const { view } = vscode;
  await vscode.open('after.pprof');
  await view.locator('.profile-total', { hasText: '2.14 MiB in use' }).waitFor();
  await view.getByRole('button', { name: 'Allocations' }).click();
  // The lines of the earlier sample type stay until the new profile arrives.
  await view
    .locator('.own-lines')
    .getByRole('link')
    .first()
    .filter({ hasText: /exportReports|main\.go:54/ })
    .click();
  await vscode.waitForCursor('main.go', 54);
});
