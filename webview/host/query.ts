import { batch, signal } from '@preact/signals';
import { type CancellationToken, CancellationTokenSource } from 'vscode-jsonrpc';

/** The trace version that a request refers to. */
export interface TraceVersion {
  /** Responses for another load are discarded. */
  load: number;
  /** Responses for an earlier revision stay visible until they are replaced. */
  revision: number;
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * A request whose parameters change often, as during a scroll. One request is in flight at a time, and only the
 * latest parameters are queued. The previous response stays until the next arrives, which avoids flicker.
 */
export class Query<Params, Result> {
  readonly response = signal<{ params: Params; result: Result }>();
  readonly error = signal<string>();
  readonly pending = signal(false);
  private requested?: { params: Params; load: number; key: string };
  private inFlight?: CancellationTokenSource;

  constructor(private readonly send: (params: Params, cancellation: CancellationToken) => Promise<Result>) {}

  /** Undefined `params` resets the query. */
  setParams(params: Params | undefined, version: TraceVersion): void {
    const key = JSON.stringify([params, version]);
    if (key === this.requested?.key) return;
    if (params === undefined || version.load !== this.requested?.load) this.reset();
    if (params === undefined) return;
    this.requested = { params, load: version.load, key };
    if (!this.inFlight) void this.sendRequest(this.requested);
  }

  /** Sends the same request again, for a result that changes with time. */
  refresh(): void {
    if (this.requested && !this.inFlight) void this.sendRequest(this.requested);
  }

  reset(): void {
    this.inFlight?.cancel();
    this.inFlight = undefined;
    this.requested = undefined;
    batch(() => {
      this.response.value = undefined;
      this.error.value = undefined;
      this.pending.value = false;
    });
  }

  private async sendRequest({ params, key }: { params: Params; key: string }): Promise<void> {
    const request = new CancellationTokenSource();
    this.inFlight = request;
    this.pending.value = true;
    const outcome = await this.send(params, request.token).then(
      (result) => ({ response: { params, result }, error: undefined }),
      (error) => ({ response: undefined, error: getErrorMessage(error) }),
    );
    if (this.inFlight !== request) return;
    this.inFlight = undefined;
    batch(() => {
      this.response.value = outcome.response;
      this.error.value = outcome.error;
      this.pending.value = false;
      if (this.requested && this.requested.key !== key) void this.sendRequest(this.requested);
    });
  }
}
