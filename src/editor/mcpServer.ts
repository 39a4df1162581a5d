import { Disposable, EventEmitter, type ExtensionContext, lm, McpStdioServerDefinition, workspace } from 'vscode';
import { getMemoryBudgetBytes, onDidChangeSettings } from './settings';

function createDefinition(context: ExtensionContext): McpStdioServerDefinition {
  const definition = new McpStdioServerDefinition(
    'GC Lens',
    process.execPath,
    [context.asAbsolutePath('dist/mcp.js'), String(getMemoryBudgetBytes() ?? 0)],
    // In desktop VS Code, `execPath` is Electron.
    { ELECTRON_RUN_AS_NODE: '1' },
    context.extension.packageJSON.version,
  );
  // The tools resolve a relative `path` against it.
  definition.cwd = workspace.workspaceFolders?.[0]?.uri;
  return definition;
}

/** Lists the MCP server in VS Code, which starts it as a process of its own when an agent needs it. */
export function registerMcpServer(context: ExtensionContext): Disposable {
  const changes = new EventEmitter<void>();
  return Disposable.from(
    lm.registerMcpServerDefinitionProvider('gcLens.mcp', {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions: () => [createDefinition(context)],
    }),
    onDidChangeSettings(['memoryBudgetMiB'], () => changes.fire()),
    workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
    changes,
  );
}
