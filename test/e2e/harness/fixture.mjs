import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { root } from '../../../scripts/lib/vsix.mjs';
import { launchVSCode } from './index.mjs';

/** Shares one VS Code among a file's tests. Each test starts with no editors; a failed one leaves a screenshot. */
export function useVSCode(options, onLaunch) {
  let vscode;
  beforeAll(async () => {
    vscode = await launchVSCode(options);
    await onLaunch(vscode);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail')
      await vscode.screenshot(join(root, '.vscode-test', `${task.name.replace(/\W+/g, '-')}.png`));
    await vscode.page.keyboard.press('Escape');
    await vscode.run('Notifications: Clear All Notifications');
    await vscode.closeAllEditors();
  });
  afterAll(() => vscode?.close());
}
