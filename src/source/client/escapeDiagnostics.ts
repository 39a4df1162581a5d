import { existsSync } from 'node:fs';
import {
  commands,
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  Disposable,
  Location,
  languages,
  Position,
  ProgressLocation,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
} from 'vscode';
import { runWithErrorReporting } from '../../editor/messages';
import { getSetting } from '../../editor/settings';
import { type Escape, explainEscapes } from '../escape/compiler';
import { EXPLAIN_ESCAPE_COMMAND } from '../hintProtocol';

const NO_ESCAPE =
  'No value escapes to the heap at this line. Its bytes come from a function that it calls, or from the growth of a slice, map or string.';

function createDiagnostic({ uri }: TextDocument, range: Range, explanation?: Escape): Diagnostic {
  const message = explanation?.text ?? NO_ESCAPE;
  const diagnostic = new Diagnostic(range, message, DiagnosticSeverity.Information);
  diagnostic.source = 'Go escape analysis';
  diagnostic.relatedInformation = explanation?.steps.map(({ fileName, line, column, text }) => {
    const stepUri = Uri.joinPath(uri, '..', fileName);
    // A step of an inlined function may lie in another package.
    const location = existsSync(stepUri.fsPath)
      ? new Location(stepUri, new Position(Math.max(0, line - 1), Math.max(0, column - 1)))
      : new Location(uri, range);
    return new DiagnosticRelatedInformation(location, text);
  });
  return diagnostic;
}

/** The hover's "Why does this allocate?". The answer is a diagnostic, which lasts until the file is edited or closed. */
export function registerEscapeDiagnostics(): Disposable {
  const diagnostics = languages.createDiagnosticCollection('gcLens.escapes');

  async function explainLine(uriText: string, lineIndex: number): Promise<void> {
    if (!workspace.isTrusted) throw new Error('Escape analysis runs the Go compiler, so it needs a trusted workspace.');
    const document = await workspace.openTextDocument(Uri.parse(uriText));
    if (document.isDirty) throw new Error('Save the file first: the compiler reads it from disk.');
    const { version } = document;
    const abortController = new AbortController();
    const escapes = await window.withProgress(
      { location: ProgressLocation.Notification, title: 'Running escape analysis…', cancellable: true },
      (_progress, token) => {
        token.onCancellationRequested(() => abortController.abort());
        return explainEscapes(getSetting('goPath'), document.uri.fsPath, lineIndex + 1, abortController.signal).catch(
          (error) => (abortController.signal.aborted ? undefined : Promise.reject(error)),
        );
      },
    );
    if (!escapes || document.version !== version) return;
    const line = document.lineAt(lineIndex);
    const range = new Range(lineIndex, line.firstNonWhitespaceCharacterIndex, lineIndex, line.text.length);
    const explanations = escapes.length > 0 ? escapes : [undefined];
    diagnostics.set(
      document.uri,
      explanations.map((explanation) => createDiagnostic(document, range, explanation)),
    );
    const viewColumn = window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
    await window.showTextDocument(document, { viewColumn, selection: new Range(range.start, range.start) });
    await commands.executeCommand('editor.action.marker.next');
  }

  return Disposable.from(
    diagnostics,
    commands.registerCommand(EXPLAIN_ESCAPE_COMMAND, (uriText: string, lineIndex: number) =>
      runWithErrorReporting(() => explainLine(uriText, lineIndex)),
    ),
    workspace.onDidChangeTextDocument(({ document }) => diagnostics.delete(document.uri)),
    workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
  );
}
