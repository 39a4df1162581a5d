import type { CancellationToken, MessageConnection } from 'vscode-jsonrpc';
import type { Handlers, ParamsOf, ResultOf } from './protocol';

/** One end of a JSON-RPC connection, typed by the declarations in protocol.ts. */
export class RpcConnection<Requests, Incoming, Outgoing> {
  constructor(private readonly connection: MessageConnection) {}

  // Parameters travel in an envelope, since JSON-RPC treats `null` and arrays as calling conventions.
  sendRequest<Method extends keyof Requests & string>(
    method: Method,
    params: ParamsOf<Requests, Method>,
    cancellation?: CancellationToken,
  ): Promise<ResultOf<Requests, Method>> {
    return cancellation
      ? this.connection.sendRequest(method, { params }, cancellation)
      : this.connection.sendRequest(method, { params });
  }

  onRequests<Requests>(handlers: Handlers<Requests>, translateError = (error: unknown): unknown => error): void {
    for (const method of Object.keys(handlers) as (keyof Requests & string)[]) {
      this.connection.onRequest(
        method,
        async (envelope: { params: never }, cancellation: CancellationToken): Promise<unknown> => {
          try {
            return await handlers[method](envelope.params, cancellation);
          } catch (error) {
            throw translateError(error);
          }
        },
      );
    }
  }

  sendNotification<Name extends keyof Outgoing & string>(name: Name, params: Outgoing[Name]): Promise<void> {
    return this.connection.sendNotification(name, { params });
  }

  onNotification<Name extends keyof Incoming & string>(name: Name, listener: (params: Incoming[Name]) => void): void {
    this.connection.onNotification(name, (envelope: { params: Incoming[Name] }) => listener(envelope.params));
  }
}
