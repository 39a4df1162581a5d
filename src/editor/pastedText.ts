/** Opens a log that is not a file: the editor's selection, or the clipboard. */
import { hash } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ExtensionContext, env, Uri, window } from 'vscode';
import { hasGcLines } from '../formats/sniff';
import type { TraceEditors } from './traceEditors';

/** Long enough for a tab to be restored after a weekend. Pasted logs may be private, so they do not stay. */
const MAX_AGE_MS = 7 * 86_400_000;

function getDirectory(context: ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, 'pasted');
}

export async function removeOldPastedLogs(context: ExtensionContext): Promise<void> {
  const directory = getDirectory(context);
  for (const name of await readdir(directory).catch(() => [])) {
    const stats = await stat(join(directory, name)).catch(() => undefined);
    // Windows refuses while another program has the file open. The next activation tries again.
    if (stats && Date.now() - stats.mtimeMs > MAX_AGE_MS) await rm(join(directory, name)).catch(() => undefined);
  }
}

function getSelectedText(): string {
  const editor = window.activeTextEditor;
  const selections = editor?.selections.toSorted((a, b) => a.start.compareTo(b.start)) ?? [];
  return selections.map((selection) => editor?.document.getText(selection)).join('\n');
}

/** The clipboard is read only if nothing is selected, and is written to disk only if it has GC data. */
export async function analyzePastedText(editors: TraceEditors, context: ExtensionContext): Promise<void> {
  const selectedText = getSelectedText();
  const hasSelection = selectedText.trim() !== '';
  const text = hasSelection ? selectedText : await env.clipboard.readText();
  if (!hasGcLines(text)) {
    void window.showWarningMessage(
      `The ${hasSelection ? 'selection' : 'clipboard'} has no GC data. Select or copy the lines of a gctrace log, a JVM GC log, logcat or an ANR dump.`,
    );
    return;
  }
  await mkdir(getDirectory(context), { recursive: true });
  const path = join(getDirectory(context), `pasted-${hash('sha256', text).slice(0, 8)}.log`);
  await writeFile(path, text, { mode: 0o600 });
  await editors.open(Uri.file(path));
}
