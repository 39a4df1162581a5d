/** Logs and dumps keep the text editor, so they get a lens that leads to ours. */
import { setImmediate } from 'node:timers/promises';
import {
  type CancellationToken,
  CodeLens,
  type Disposable,
  languages,
  Range,
  type TextDocument,
  type Uri,
  window,
} from 'vscode';
import { hasGcLines } from '../formats/sniff';

/** A rotated file, such as gc.log.0, is plain text. Docker's are JSON lines with the extension .log. */
const SELECTOR = ['plaintext', 'log'].map((language) => ({ scheme: 'file', language }));
/** A bugreport has a million lines, so the scan yields to the event loop after each chunk. */
const LINES_PER_CHUNK = 5000;

async function hasGcData(document: TextDocument, cancellation?: CancellationToken): Promise<boolean> {
  for (let first = 0; first < document.lineCount && !cancellation?.isCancellationRequested; first += LINES_PER_CHUNK) {
    if (hasGcLines(document.getText(new Range(first, 0, first + LINES_PER_CHUNK, 0)))) return true;
    await setImmediate();
  }
  return false;
}

/** The log or dump that the user is reading as text, if any. */
export async function getFocusedLog(): Promise<Uri | undefined> {
  const document = window.activeTextEditor?.document;
  return document && languages.match(SELECTOR, document) && (await hasGcData(document)) ? document.uri : undefined;
}

export function registerLogLenses(): Disposable {
  return languages.registerCodeLensProvider(SELECTOR, {
    async provideCodeLenses(document, cancellation): Promise<CodeLens[]> {
      const command = { title: 'Open in GC Lens', command: 'gcLens.open', arguments: [document.uri] };
      return (await hasGcData(document, cancellation)) ? [new CodeLens(new Range(0, 0, 0, 0), command)] : [];
    },
  });
}
