import { expect, test } from 'vitest';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

const LOG = 'test/fixtures/gclog/go-1.26.log';

const DOCUMENT_START_KEY = process.platform === 'darwin' ? 'Meta+ArrowUp' : 'Control+Home';

let vscode: Workbench;
useVSCode(
  {
    files: {
      'server.log': LOG,
      'selected.log': LOG,
      'copied.log': LOG,
      'notes.txt': 'LICENSE',
    },
  },
  (launched) => {
    vscode = launched;
  },
);

test('a gctrace log keeps its text editor, and its lens opens the GC tab and no profile', async () => {
  await vscode.open('server.log');
  await vscode.lens('Open in GC Lens').click();
  await vscode.view.getByRole('tab', { name: 'GC', exact: true }).click();
  await vscode.view.getByText(/A gctrace log has no goroutines or stacks/).waitFor();
  expect(await vscode.view.getByRole('tab', { name: 'Profile' }).count()).toBe(0);
});

test('the selection is analysed, and then the clipboard', async () => {
  await vscode.open('selected.log');
  await vscode.sourceLine(/gc\s1\s@/).click();
  for (const key of [DOCUMENT_START_KEY, 'Shift+ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown'])
    await vscode.page.keyboard.press(key);
  await vscode.run('GC Lens: Analyze selection or clipboard');
  await vscode.view
    .getByText(/\b3 GCs/)
    .first()
    .waitFor();

  await vscode.closeAllEditors();
  await vscode.open('copied.log');
  await vscode.sourceLine(/gc\s1\s@/).click();
  for (const key of ['ControlOrMeta+A', 'ControlOrMeta+C', DOCUMENT_START_KEY]) await vscode.page.keyboard.press(key);
  await vscode.run('GC Lens: Analyze selection or clipboard');
  await vscode.view
    .getByText(/\b11 GCs/)
    .first()
    .waitFor();
});

test('a selection without GC data is named as such', async () => {
  await vscode.open('notes.txt');
  await vscode.sourceLine(/Permission/).click();
  await vscode.page.keyboard.press('ControlOrMeta+A');
  await vscode.run('GC Lens: Analyze selection or clipboard');
  await vscode.notification('The selection has no GC data').waitFor();
});
