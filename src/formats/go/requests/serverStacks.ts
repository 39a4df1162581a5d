import type { StackId } from '../../../model/stacks';
import type { Trace } from '../../../model/trace';

/** Where a server's goroutine is in its loop. */
export enum ServerPhase {
  /** Waiting for a request, or reading its header. */
  Reading,
  Handling,
  /** HTTP/1 only: the handler has returned, and the response is being written. */
  Finishing,
}

export type Protocol = 'HTTP' | 'gRPC';

export interface ServerStack {
  protocol: Protocol;
  phase: ServerPhase;
  /** The innermost handler's function, and its depth from the root. */
  handler?: { name: string; depth: number };
  /** The request is the recorder's own, or is counted on another goroutine. */
  isExcluded: boolean;
}

const HTTP1_LOOP = 'net/http.(*conn).serve';
/** By the function that `HTTP1_LOOP` calls. */
const HTTP1_PHASES = new Map([
  ['bufio.(*Reader).Peek', ServerPhase.Reading],
  ['net/http.(*conn).readRequest', ServerPhase.Reading],
  ['net/http.(*connReader).startBackgroundRead', ServerPhase.Handling],
  ['net/http.serverHandler.ServeHTTP', ServerPhase.Handling],
  ['net/http.(*response).finishRequest', ServerPhase.Finishing],
]);
const HTTP2_REQUEST = /(^net\/http\.\(\*http2|\/http2\.\(\*)serverConn\)\.runHandler$/;
const GRPC_REQUEST = /google\.golang\.org\/grpc\.\(\*Server\)\.serveStreams\.func\d+\.\d+$/;
/** With `grpc.NumStreamWorkers`. It receives each request from an unbuffered channel. */
const GRPC_WORKER = /google\.golang\.org\/grpc\.\(\*Server\)\.serverWorker$/;

/** Functions whose callee is a handler. */
const DISPATCHER =
  /^net\/http\.HandlerFunc\.ServeHTTP$|\/gin\.\(\*Context\)\.Next$|\/echo(\/v\d+)?\.\(\*Echo\)\.add\.func1$/;
const HANDLER_METHOD = /^(?!net\/http\.).*\.ServeHTTP$/;
/** As protoc-gen-go-grpc names them. */
const GRPC_HANDLER = /\._\w+_\w+_Handler$/;
const EXCLUDED = /^net\/http\/pprof\.(Trace|Profile)$|google\.golang\.org\/grpc\.\(\*Server\)\.ServeHTTP$/;

export function isServerFunction(name: string): boolean {
  return name === HTTP1_LOOP || HTTP2_REQUEST.test(name) || GRPC_REQUEST.test(name) || GRPC_WORKER.test(name);
}

/** The protocol of a goroutine that starts at `functionName`, if it exists for one request. */
export function getSingleRequestProtocol(functionName: string): Protocol | undefined {
  if (HTTP2_REQUEST.test(functionName)) return 'HTTP';
  return GRPC_REQUEST.test(functionName) ? 'gRPC' : undefined;
}

/** Undefined for a stack that says nothing of a request. */
export function classifyServerStack(trace: Trace, stack: StackId): ServerStack | undefined {
  const { frames, stacks, strings } = trace;
  const names = stacks.listFrames(stack).map((frame) => strings.getText(frames.function[frame]));
  names.reverse();
  const rootIndex = names.findIndex(isServerFunction);
  if (rootIndex < 0) return undefined;
  const [root, callee = ''] = names.slice(rootIndex);
  const singleRequestProtocol = getSingleRequestProtocol(root);
  const protocol = singleRequestProtocol ?? (root === HTTP1_LOOP ? 'HTTP' : 'gRPC');
  let phase: ServerPhase | undefined = ServerPhase.Handling;
  if (root === HTTP1_LOOP) phase = HTTP1_PHASES.get(callee);
  else if (!singleRequestProtocol && /^(runtime\.|$)/.test(callee)) phase = ServerPhase.Reading;
  if (phase === undefined) return undefined;

  const depth = names.findLastIndex((name, index) =>
    protocol === 'gRPC'
      ? GRPC_HANDLER.test(name)
      : HANDLER_METHOD.test(name) || (index > 0 && DISPATCHER.test(names[index - 1])),
  );
  return {
    protocol,
    phase,
    handler: depth < 0 ? undefined : { name: names[depth], depth },
    isExcluded: names.some((name) => EXCLUDED.test(name)),
  };
}
