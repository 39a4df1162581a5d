import { expect, test } from 'vitest';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

let vscode: Workbench;
useVSCode({ settings: { 'chat.disableAIFeatures': false } }, (launched) => {
  vscode = launched;
});

test('a finding is copied as Markdown, with its fix and its line', async () => {
  await vscode.open('shop-1.26.trace');
  await vscode.view.getByRole('tab', { name: 'Findings' }).click();
  await vscode.view.getByRole('button', { name: 'Copy as Markdown' }).first().click();
  await vscode.view.getByRole('button', { name: 'Copied' }).waitFor();
  const markdown = await vscode.readClipboard();
  expect(markdown).toMatch(/^### .*\*\*Fix:\*\* .*- Source: `\S+` at `\S+\.go:\d+`.* in shop-1\.26\.trace · Go/s);
});

test('VS Code lists the MCP server, starts it and discovers its tools', async () => {
  await vscode.run('MCP: List Servers');
  await vscode.row('GC Lens').click();
  await vscode.row('Start Server').click();
  await vscode.sourceLine(/Discovered\s6\stools/).waitFor();
});
