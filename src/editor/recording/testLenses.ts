import { CodeLens, Disposable, EventEmitter, languages, workspace } from 'vscode';
import { findGoTests } from '../../recording/goTests';
import { getSetting, onDidChangeSettings } from '../settings';

export function registerTestLenses(): Disposable {
  const changes = new EventEmitter<void>();
  return Disposable.from(
    changes,
    onDidChangeSettings(['testLenses'], () => changes.fire()),
    workspace.onDidGrantWorkspaceTrust(() => changes.fire()),
    languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/*_test.go' },
      {
        onDidChangeCodeLenses: changes.event,
        provideCodeLenses(document): CodeLens[] {
          if (!workspace.isTrusted || !getSetting('testLenses')) return [];
          return findGoTests(document.getText()).map(
            ({ name, offset }) =>
              new CodeLens(document.lineAt(document.positionAt(offset)).range, {
                title: 'Trace',
                tooltip: `Record an execution trace of ${name} and open it in GC Lens`,
                command: 'gcLens.recordTest',
                arguments: [document.uri, name],
              }),
          );
        },
      },
    ),
  );
}
