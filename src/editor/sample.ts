import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { type ExtensionContext, Uri, workspace } from 'vscode';
import { compareWith } from './compare';
import type { TraceEditors } from './traceEditors';

const SAMPLE_TRACE = 'shop-1.26.trace';
/** The same program, run with the settings that the sample's first finding recommends. */
const TUNED_TRACE = 'shop-1.26-tuned.trace';
/** `npm start` leaves this file in its copy of the sample. */
const SAMPLE_MARKER = '.gc-lens-sample';

/** A walkthrough's link runs its command twice, and concurrent calls of `cp` fail with EEXIST. */
let pendingCopy: Promise<void> | undefined;

/** Copied out of the extension's directory, so that the user can edit the sample and keep the edits. */
async function copySample(context: ExtensionContext): Promise<Uri> {
  const directory = join(context.globalStorageUri.fsPath, 'sample');
  pendingCopy ??= cp(context.asAbsolutePath('media/sample'), directory, { recursive: true, force: false }).finally(
    () => {
      pendingCopy = undefined;
    },
  );
  await pendingCopy;
  return Uri.file(directory);
}

export async function openSample(editors: TraceEditors, context: ExtensionContext): Promise<void> {
  await editors.open(Uri.joinPath(await copySample(context), SAMPLE_TRACE));
}

export async function compareSample(editors: TraceEditors, context: ExtensionContext): Promise<void> {
  const directory = await copySample(context);
  const after = await editors.open(Uri.joinPath(directory, TUNED_TRACE));
  await compareWith(editors, after, Uri.joinPath(directory, SAMPLE_TRACE));
}

export async function initializeSampleWorkspace(editors: TraceEditors): Promise<void> {
  const directory = workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (directory && existsSync(join(directory, SAMPLE_MARKER)))
    await editors.open(Uri.file(join(directory, SAMPLE_TRACE)));
}
