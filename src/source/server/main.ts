/** The language server. It runs in a thread of its own, and holds no trace: its client asks the engine for it. */
import { workerData } from 'node:worker_threads';
import {
  type CodeLens,
  type Command,
  createConnection,
  type InlayHint,
  type MarkupContent,
  PortMessageReader,
  PortMessageWriter,
  Range,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Link } from '../../api/link';
import { COSTS_CHANGED, COSTS_REQUEST, type DocumentCosts, FOLLOW_COMMAND } from '../hintProtocol';
import { type Annotations, annotateDocument } from './annotations';
import {
  ALLOCATION_LINK,
  createFunctionLink,
  createLineLink,
  formatAllocationLabel,
  formatHintLabel,
  formatLensTitle,
  formatLineHover,
} from './labels';

const connection = createConnection(new PortMessageReader(workerData.port), new PortMessageWriter(workerData.port));
const documents = new TextDocuments(TextDocument);
const costsByUri = new Map<string, Promise<DocumentCosts | null>>();

interface Annotated extends Annotations {
  costs: DocumentCosts;
  getRange(lineIndex: number): Range;
}

async function getAnnotatedDocument(uri: string): Promise<Annotated | undefined> {
  const request = costsByUri.get(uri) ?? connection.sendRequest<DocumentCosts | null>(COSTS_REQUEST, { uri });
  costsByUri.set(uri, request);
  const costs = await request;
  if (costsByUri.get(uri) !== request) return documents.get(uri) && getAnnotatedDocument(uri);
  const document = documents.get(uri);
  if (!costs || !document) return undefined;
  const getRange = (lineIndex: number): Range => {
    const text = document.getText(Range.create(lineIndex, 0, lineIndex + 1, 0)).trimEnd();
    return Range.create(lineIndex, Math.max(0, text.search(/\S/)), lineIndex, text.length);
  };
  return { ...annotateDocument(costs, document.getText()), costs, getRange };
}

function createFollowCommand(title: string, link: Link): Command {
  return { title, command: FOLLOW_COMMAND, arguments: [link] };
}

function createHoverContent(found: Annotated, uri: string, lineIndex: number): MarkupContent | undefined {
  const isOnLine = (positioned: { lineIndex: number }): boolean => positioned.lineIndex === lineIndex;
  const lineCosts = { cost: found.lines.find(isOnLine)?.cost, allocation: found.allocations.find(isOnLine)?.cost };
  const value = formatLineHover({ uri, lineIndex }, lineCosts, found.costs);
  return value === undefined ? undefined : { kind: 'markdown', value };
}

connection.onInitialize(() => ({
  capabilities: {
    textDocumentSync: TextDocumentSyncKind.Incremental,
    inlayHintProvider: true,
    codeLensProvider: {},
    hoverProvider: true,
  },
}));

connection.languages.inlayHint.on(async ({ textDocument, range }): Promise<InlayHint[]> => {
  const found = await getAnnotatedDocument(textDocument.uri);
  if (!found) return [];
  const hints = [
    ...found.allocations.map(({ lineIndex, cost }) => ({
      lineIndex,
      value: formatAllocationLabel(
        cost,
        found.lines.some((line) => line.lineIndex === lineIndex),
      ),
      command: createFollowCommand('Show the allocation profile', ALLOCATION_LINK),
    })),
    ...found.lines.map(({ lineIndex, cost }) => ({
      lineIndex,
      value: formatHintLabel(cost),
      command: createFollowCommand('Show all waits of this line', createLineLink(cost)),
    })),
  ];
  return hints
    .filter(({ lineIndex }) => range.start.line <= lineIndex && lineIndex <= range.end.line)
    .map(({ lineIndex, ...label }) => ({
      position: found.getRange(lineIndex).end,
      label: [label],
      tooltip: createHoverContent(found, textDocument.uri, lineIndex),
      paddingLeft: true,
    }));
});

connection.onCodeLens(async ({ textDocument }): Promise<CodeLens[]> => {
  const found = await getAnnotatedDocument(textDocument.uri);
  if (!found) return [];
  return found.functions.map(({ lineIndex, cost }) => ({
    range: found.getRange(lineIndex),
    command: createFollowCommand(formatLensTitle(cost, found.costs), createFunctionLink(cost)),
  }));
});

connection.onHover(async ({ textDocument, position }) => {
  const found = await getAnnotatedDocument(textDocument.uri);
  const contents = found && createHoverContent(found, textDocument.uri, position.line);
  return contents ? { contents } : null;
});

connection.onNotification(COSTS_CHANGED, () => {
  costsByUri.clear();
  void connection.languages.inlayHint.refresh();
  void connection.sendRequest('workspace/codeLens/refresh');
});

documents.onDidClose(({ document }) => costsByUri.delete(document.uri));
documents.listen(connection);
connection.listen();
