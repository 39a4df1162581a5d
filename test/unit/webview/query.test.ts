import { setImmediate as settle } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Query } from '../../../webview/host/query';

const first = { load: 1, revision: 1 };

function createSlowEngine() {
  const requests = [];
  const query = new Query(
    (params, cancellation) =>
      new Promise((resolve, reject) => requests.push({ params, cancellation, resolve, reject })),
  );
  return { query, requests, asked: () => requests.map(({ params }) => params) };
}

describe('Query', () => {
  it('has one request in flight, and skips to the latest', async () => {
    const { query, requests, asked } = createSlowEngine();
    for (const page of [1, 2, 3]) query.setParams(page, first);
    expect(asked()).toEqual([1]);
    requests[0].resolve('one');
    await settle();
    expect(asked()).toEqual([1, 3]);
    expect(query.response.value).toEqual({ params: 1, result: 'one' });
    expect(query.pending.value).toBe(true);
  });

  it('is resent only when more of the trace has been read', async () => {
    const { query, requests, asked } = createSlowEngine();
    query.setParams(1, first);
    requests[0].resolve('early');
    await settle();
    query.setParams(1, first);
    expect(asked()).toEqual([1]);
    query.setParams(1, { ...first, revision: 2 });
    expect(asked()).toEqual([1, 1]);
    expect(query.response.value?.result).toBe('early');
  });

  it('never shows a response from before a reload', async () => {
    const { query, requests } = createSlowEngine();
    query.setParams(1, first);
    query.setParams(1, { load: 2, revision: 2 });
    expect(requests[0].cancellation.isCancellationRequested).toBe(true);
    requests[0].resolve('old');
    await settle();
    expect(query.response.value).toBeUndefined();
    requests[1].resolve('new');
    await settle();
    expect(query.response.value?.result).toBe('new');
  });

  it('replaces a stale response with the error, and recovers', async () => {
    const { query, requests } = createSlowEngine();
    for (const [page, outcome] of ['one', new Error('No such page.'), 'three'].entries()) {
      query.setParams(page, first);
      if (outcome instanceof Error) requests[page].reject(outcome);
      else requests[page].resolve(outcome);
      await settle();
      expect([query.response.value?.result, query.error.value]).toEqual(
        outcome instanceof Error ? [undefined, 'No such page.'] : [outcome, undefined],
      );
    }
  });
});
