/** Notifications and the log channel. */
import { window } from 'vscode';

export const log = window.createOutputChannel('GC Lens', { log: true });

/** Notifications and prompts turn `[label](command:…)` into a link. Text from a trace or a server must stay text. */
export function escapeLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

export function showInformation<Choice extends string>(
  message: string,
  ...choices: Choice[]
): Thenable<Choice | undefined> {
  return window.showInformationMessage(escapeLinks(message), ...choices);
}

/** A notification without a button is truncated to one line, so there is always one. */
export function showWarning(message: string, ...choices: string[]): Thenable<string | undefined> {
  return window.showWarningMessage(escapeLinks(message), ...(choices.length > 0 ? choices : ['OK']));
}

/** Runs a user action. An error is shown as a notification, and its stack trace is logged. */
export async function runWithErrorReporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    log.error(error);
    void window.showErrorMessage(escapeLinks(error.message), 'Show log').then((choice) => choice && log.show());
  }
}
