// Writes synthetic Go traces, for schedules that are too rare to record.
import { createHash } from 'node:crypto';
import { WireEventType as V1EventType } from '../../../src/formats/go/v1/spec';
import { WireEventType } from '../../../src/formats/go/v2/spec';

export const NO_THREAD = 2n ** 64n - 1n;

function encodeVarints(...values) {
  return values.flatMap((value) => {
    const bytes = [];
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    return [...bytes, Number(rest)];
  });
}

function encodeHeader(version) {
  const bytes = Buffer.alloc(16);
  bytes.write(`go 1.${version} trace`);
  return bytes;
}

const hashProgramCounter = (...frame) => createHash('sha1').update(frame.join()).digest().readUIntBE(0, 6);

/** Arguments may be numbers, strings, or stacks: arrays of `[function, file, line]`, leaf first. */
class SymbolTables {
  strings = [];
  stacks = [];

  getId(argument) {
    if (typeof argument === 'string') {
      if (!this.strings.includes(argument)) this.strings.push(argument);
      return this.strings.indexOf(argument) + 1;
    }
    if (!Array.isArray(argument)) return argument;
    const frames = argument.flatMap(([name, file, line]) => [
      hashProgramCounter(name, file, line),
      this.getId(name),
      this.getId(file),
      line,
    ]);
    return this.stacks.push([argument.length, ...frames]);
  }

  encodeStrings(type) {
    return this.strings.flatMap((text, index) => [
      type,
      ...encodeVarints(index + 1, Buffer.byteLength(text)),
      ...Buffer.from(text),
    ]);
  }
}

const RUNNING = 2;
export const SYSCALL = 3;
export const WAITING = 4;

/**
 * The current format, with one tick a nanosecond. Each generation is `{ [thread]: [[time, 'Event', ...arguments]] }`.
 *
 *   buildV2Trace([{ 1: [...createRunningStatus(0, 0, 1), [10, 'GoBlock', 'sync', [['main.f', 'main.go', 7]]]] }])
 */
export function buildV2Trace(generations, version = 26) {
  const encodeBatch = (number, thread, time, body) => [
    WireEventType.Batch,
    ...encodeVarints(number, thread, time, body.length),
    ...body,
  ];
  const bytes = generations.flatMap((threads, index) => {
    const tables = new SymbolTables();
    const start = Math.min(...Object.values(threads).map(([[time]]) => time));
    const events = Object.entries(threads).flatMap(([thread, list]) => {
      let last = start;
      const body = list.flatMap(([time, type, ...rest]) => {
        const delta = time - last;
        last = time;
        return [
          WireEventType[type] ?? type,
          ...encodeVarints(delta, ...rest.map((argument) => tables.getId(argument))),
        ];
      });
      return encodeBatch(index + 1, thread, start, body);
    });
    const stacks = tables.stacks.flatMap((stack, id) => [WireEventType.Stack, ...encodeVarints(id + 1, ...stack)]);
    return [
      ...encodeBatch(index + 1, NO_THREAD, start, [
        ...(version >= 25 ? [WireEventType.Sync] : []),
        WireEventType.Frequency,
        ...encodeVarints(1e9),
      ]),
      ...events,
      ...encodeBatch(index + 1, NO_THREAD, start, [WireEventType.Stacks, ...stacks]),
      ...encodeBatch(index + 1, NO_THREAD, start, [
        WireEventType.Strings,
        ...tables.encodeStrings(WireEventType.String),
      ]),
      ...(version >= 26 ? [WireEventType.EndOfGeneration] : []),
    ];
  });
  return Buffer.concat([encodeHeader(version), Buffer.from(bytes)]);
}

/** The statuses with which a thread says that it holds a P and runs a goroutine. */
export function createRunningStatus(time, proc, goroutine) {
  return [
    [time, 'ProcStatus', proc, 1],
    [time, 'GoStatus', goroutine, NO_THREAD, RUNNING],
  ];
}

/** The old format: `{ [P]: [[time, 'Event', ...arguments]] }`. Times are ticks after `baseTicks`. */
export function buildV1Trace(procs, { version = 21, baseTicks = 1000n } = {}) {
  const tables = new SymbolTables();
  const encodeEvent = (type, ...numbers) => {
    const body = encodeVarints(...numbers);
    return numbers.length > 3
      ? [type | 0xc0, ...encodeVarints(body.length), ...body]
      : [type | ((numbers.length - 1) << 6), ...body];
  };
  const events = Object.entries(procs).flatMap(([proc, list]) => {
    let last = 0;
    const body = list.flatMap(([time, type, ...rest]) => {
      const delta = time - last;
      last = time;
      return encodeEvent(V1EventType[type], delta, ...rest.map((argument) => tables.getId(argument)));
    });
    return [...encodeEvent(V1EventType.Batch, proc, baseTicks), ...body];
  });
  tables.getId([['runtime.main', 'proc.go', 1]]);
  const stacks = tables.stacks.flatMap((stack, id) => encodeEvent(V1EventType.Stack, id + 1, ...stack));
  const footer = [...encodeEvent(V1EventType.Frequency, 1e9), ...tables.encodeStrings(V1EventType.String), ...stacks];
  return Buffer.concat([encodeHeader(version), Buffer.from([...events, ...footer])]);
}

/** The preamble of an old-format trace: goroutine 1 runs on P 0. */
export const V1_PREAMBLE = [
  [0, 'GoCreate', 1, [['runtime.main', 'proc.go', 1]], 0],
  [0, 'ProcStart', 100],
  [0, 'GoStart', 1, 1],
  [0, 'Gomaxprocs', 2, 0],
];
