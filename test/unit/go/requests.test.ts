// Synthetic schedules of servers, and one recorded server.
import { expect, test } from 'vitest';
import { loadTrace, readFixture } from '../formats/load';
import { buildV2Trace, createRunningStatus } from './traceBuilder';

/** Root first. */
const createStack = (...names) => names.toReversed().map((name) => [name, 'file.go', 1]);
const SERVE = 'net/http.(*conn).serve';
const READ = createStack(SERVE, 'bufio.(*Reader).Peek');
const WRITE = createStack(SERVE, 'net/http.(*response).finishRequest');
const createHandlerStack = (...names) =>
  createStack(
    SERVE,
    'net/http.serverHandler.ServeHTTP',
    ...names.flatMap((name) => ['net/http.HandlerFunc.ServeHTTP', name]),
  );

/** Returns functions that write goroutine 1's events, with their sequence numbers. */
function createEventWriters() {
  let [goroutineSeq, procSeq] = [0, 0];
  return {
    syscall: (time, stack) => [
      [time, 'GoSyscallBegin', ++procSeq, stack],
      [time + 1, 'GoSyscallEnd'],
    ],
    wait: (fromTime, toTime, reason, stack) => [
      [fromTime, 'GoBlock', reason, stack],
      [toTime, 'GoUnblock', 1, ++goroutineSeq, 0],
      [toTime + 1, 'GoStart', 1, ++goroutineSeq],
    ],
  };
}

function formatTasks({ tasks, strings }) {
  return Array.from(
    { length: tasks.count },
    (_, row) => `${tasks.startNs[row]} ${tasks.endNs[row]} ${strings.getText(tasks.name[row])}`,
  );
}

const loadEvents = (...events) => loadTrace(buildV2Trace([{ 1: [...createRunningStatus(0, 0, 1), ...events.flat()] }]));

test('an HTTP/1 request lasts from its arrival to its response, without the idle time between', async () => {
  const { syscall, wait } = createEventWriters();
  const trace = await loadEvents(
    wait(1, 10, 'network', READ),
    syscall(12, READ),
    syscall(20, WRITE),
    syscall(22, READ),
    wait(24, 100, 'network', READ),
    wait(102, 150, 'sleep', createHandlerStack('main.logRequests.func1', 'main.search')),
    syscall(160, WRITE),
    wait(170, 300, 'network', READ),
  );
  expect(formatTasks(trace)).toEqual(['10 21 HTTP request (inferred)', '100 161 main.search request (inferred)']);
});

test('requests that cross the boundaries of the trace are incomplete', async () => {
  const { syscall, wait } = createEventWriters();
  const trace = await loadEvents(
    syscall(5, WRITE),
    syscall(8, READ),
    wait(10, 20, 'sleep', createHandlerStack('main.f')),
  );
  expect(formatTasks(trace)).toEqual(['-Infinity 6 HTTP request (inferred)', '8 Infinity main.f request (inferred)']);
});

test.each(['sync', 'preempted'])(
  'a %s wait does not name the handler, since only the slow requests would have that name',
  async (reason) => {
    const { syscall, wait } = createEventWriters();
    const trace = await loadEvents(
      syscall(1, READ),
      wait(5, 9, reason, createHandlerStack('main.f')),
      syscall(20, WRITE),
    );
    expect(formatTasks(trace)).toEqual(['1 21 HTTP request (inferred)']);
  },
);

test('the request that records the trace is left out', async () => {
  const { syscall, wait } = createEventWriters();
  const trace = await loadEvents(syscall(1, READ), wait(5, 9, 'select', createHandlerStack('net/http/pprof.Trace')));
  expect(formatTasks(trace)).toEqual([]);
});

test('a gRPC request is its goroutine, even one that shows no stack', async () => {
  const start = 'google.golang.org/grpc.(*Server).serveStreams.func2.1';
  const trace = await loadEvents([
    [1, 'GoCreate', 2, createStack(start), 0],
    [2, 'GoCreate', 3, createStack(start), 0],
    [3, 'GoStop', 'preempted', 0],
    [4, 'GoStart', 2, 1],
    [5, 'GoDestroy'],
    [6, 'GoStart', 3, 1],
    [7, 'GoBlock', 'select', createStack(start, 'pb._KV_Put_Handler', 'main.put')],
    [8, 'GoUnblock', 3, 2, 0],
    [9, 'GoStart', 3, 3],
    [10, 'GoDestroy'],
  ]);
  expect(formatTasks(trace)).toEqual(['1 5 gRPC request (inferred)', '2 10 pb._KV_Put_Handler request (inferred)']);
});

test("a gRPC stream worker's request lasts until it waits for the next", async () => {
  const { wait } = createEventWriters();
  const worker = 'google.golang.org/grpc.(*Server).serverWorker';
  const idle = createStack(worker, 'runtime.chanrecv2');
  const trace = await loadEvents(
    wait(1, 10, 'chan receive', idle),
    wait(20, 30, 'chan receive', idle),
    wait(45, 60, 'chan receive', idle),
  );
  expect(formatTasks(trace)).toEqual([
    '10 20 gRPC request (inferred)',
    '30 45 gRPC request (inferred)',
    '60 Infinity gRPC request (inferred)',
  ]);
});

test("requests are merged into the program's own tasks, whose regions, logs and children still point at them", async () => {
  const { syscall } = createEventWriters();
  const trace = await loadEvents(
    syscall(1, READ),
    [
      [3, 'TaskBegin', 7, 0, 'parent', 0],
      [4, 'RegionBegin', 7, 'region', 0],
    ],
    syscall(5, WRITE),
    syscall(8, READ),
    [
      [10, 'TaskBegin', 8, 7, 'child', 0],
      [11, 'Log', 8, 'category', 'message', 0],
    ],
    syscall(12, WRITE),
  );
  const { tasks, regions, logs } = trace;
  expect(formatTasks(trace)).toEqual([
    '1 6 HTTP request (inferred)',
    '3 Infinity parent',
    '8 13 HTTP request (inferred)',
    '10 Infinity child',
  ]);
  expect([regions.parent[0], tasks.parent[3], logs.value[0]]).toEqual([1, 1, 3]);
  expect([...tasks.isInferred.subarray(0, 4)]).toEqual([1, 0, 1, 0]);
});

test("a recorded server's HTTP/1 and HTTP/2 requests match its clients' count", async () => {
  const names = formatTasks(await loadTrace(readFixture('server/server.trace'))).map((line) => line.split(' ')[2]);
  expect(['main.servePage', 'HTTP'].map((name) => names.filter((other) => other === name).length)).toEqual([80, 80]);
  expect(names).toHaveLength(160);
});
