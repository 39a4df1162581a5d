/** A bundle of its own, loaded when the first hints are needed: the client library is slow to load. */
import { setTimeout as yieldToEventLoop } from 'node:timers/promises';
import { MessageChannel, Worker } from 'node:worker_threads';
import { type LogOutputChannel, Uri } from 'vscode';
import type { MessageTransports } from 'vscode-languageclient/node';
import {
  COSTS_CHANGED,
  COSTS_REQUEST,
  type DocumentCosts,
  EXPLAIN_ESCAPE_COMMAND,
  FOLLOW_COMMAND,
} from '../hintProtocol';

export interface HintClient {
  refresh(): Promise<void>;
  stop(): Promise<void>;
}

export interface HintClientOptions {
  serverScriptPath: string;
  filePattern: string;
  log: LogOutputChannel;
  getCosts(uri: Uri): Promise<DocumentCosts | null>;
}

/** Yields between steps, so that none blocks the extension host for long. */
async function loadLibrary(): Promise<typeof import('vscode-languageclient/node')> {
  await yieldToEventLoop();
  await import('vscode-languageserver-protocol/node');
  await yieldToEventLoop();
  const library = await import('vscode-languageclient/node');
  await yieldToEventLoop();
  return library;
}

export async function startHintClient(options: HintClientOptions): Promise<HintClient> {
  const { log } = options;
  const { LanguageClient, PortMessageReader, PortMessageWriter, RevealOutputChannelOn } = await loadLibrary();
  const startServer = async (): Promise<MessageTransports> => {
    const { port1, port2 } = new MessageChannel();
    const worker = new Worker(options.serverScriptPath, { workerData: { port: port2 }, transferList: [port2] });
    // The port then closes, on which the client starts another server.
    worker.on('error', (error) => log.error(error));
    return { reader: new PortMessageReader(port1), writer: new PortMessageWriter(port1) };
  };
  const client = new LanguageClient('gcLens.hintServer', 'GC Lens', startServer, {
    documentSelector: [{ scheme: 'file', pattern: options.filePattern }],
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    markdown: { isTrusted: { enabledCommands: [FOLLOW_COMMAND, EXPLAIN_ESCAPE_COMMAND] } },
  });
  client.onRequest(COSTS_REQUEST, ({ uri }: { uri: string }) => options.getCosts(Uri.parse(uri)));
  await client.start();
  return { refresh: () => client.sendNotification(COSTS_CHANGED), stop: () => client.stop() };
}
