import { type ExtensionContext, Uri } from 'vscode';
import { registerCommand, registerCommands } from './editor/commands';
import { registerLogLenses } from './editor/logLens';
import { registerMcpServer } from './editor/mcpServer';
import { log, runWithErrorReporting, showInformation } from './editor/messages';
import { registerTestLenses } from './editor/recording/testLenses';
import { initializeSampleWorkspace } from './editor/sample';
import { TraceEditors } from './editor/traceEditors';
import { Hints } from './source/client/hints';
import { openSource } from './source/client/openSource';
import { SnapshotStore } from './source/client/snapshots';
import { Sources } from './source/client/sources';

export function activate(context: ExtensionContext): void {
  const snapshots = new SnapshotStore(Uri.joinPath(context.globalStorageUri, 'source-snapshots').fsPath);
  const sources = new Sources(context.workspaceState, snapshots);
  const editors = new TraceEditors(context.extensionUri, context.workspaceState, (editor, frame) =>
    openSource(sources, editor, frame),
  );
  context.subscriptions.push(
    new Hints(context, editors, sources),
    registerCommands(context, editors),
    registerCommand('forgetSources', async () => {
      await sources.clearLearnedMappings(editors.all.map(({ session }) => session));
      void showInformation('GC Lens has forgotten the source files that you chose in this workspace.');
    }),
    registerTestLenses(),
    registerLogLenses(),
    registerMcpServer(context),
    sources,
    editors,
    log,
  );
  void runWithErrorReporting(() => initializeSampleWorkspace(editors));
}
