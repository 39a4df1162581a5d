import { RowList } from '../../model/table';
import { WakeReason } from '../../model/trackState';
import { TupleIndex } from '../../model/tupleIndex';
import { LIMITS } from '../limits';
import type { Uint64Parts, VarintReader } from './varints';

/** Strings that events imply without naming. Event arguments refer to them by `getBuiltinStringId`. */
export const BUILTIN_STRINGS = [
  'coroutine',
  'forever',
  'preempted',
  'runtime.Gosched',
  'sleep',
  'chan send',
  'chan receive',
  'select',
  'sync',
  'sync.(*Cond).Wait',
  'network',
  'GC mark assist wait for work',
  'assist wait',
  ...Object.values(WakeReason),
  // The stop-the-world kinds, in the order of Go 1.21's numbers.
  'unknown',
  'GC mark termination',
  'GC sweep termination',
  'write heap dump',
  'goroutine profile',
  'goroutine profile cleanup',
  'all goroutines stack trace',
  'read mem stats',
  'AllThreadsSyscall',
  'GOMAXPROCS',
  'start trace',
  'stop trace',
] as const;

export function getBuiltinStringId(text: (typeof BUILTIN_STRINGS)[number]): number {
  return -1 - BUILTIN_STRINGS.indexOf(text);
}

export const FRAME_FIELDS = 3;
/** A stack's start and end among the frames, then a 96-bit hash of its program counters and lines. */
const STACK_FIELDS = 5;

export enum StackFlag {
  HasFrames = 1,
  /** A program's goroutine is starting a collection or ending its mark phase. */
  InPhaseChange = 2,
}

/** What a function on a stack says of its goroutine. */
enum Role {
  None = 1,
  ChangesPhase = 2,
  Collector = 4,
}

const ROLES = new Map([
  ['runtime.gcStart', Role.ChangesPhase],
  ['runtime.gcMarkDone', Role.ChangesPhase],
  ['runtime.gcBgMarkWorker', Role.Collector],
  ['runtime.forcegchelper', Role.Collector],
]);

/** The words before the frames of each of `SymbolData.newStacks`. The first three are its hash. */
export enum NewStackWord {
  Depth = 3,
  Count,
}

/** The strings and stacks of one generation, or of a whole old-format trace, by the file's own ids. */
export interface SymbolData {
  text: Uint8Array;
  /** Start and end in `text` for each id; both 0 for an id that the file lacks. */
  strings: Int32Array;
  /** For each id, the stack's number among all that this decoder has seen, from 1; 0 for an id that the file lacks. */
  stackNumbers: Int32Array;
  /** `StackFlag`s, for each id. */
  stackFlags: Uint8Array;
  /** Those that it had not seen, by number: `NewStackWord`s, then function, file and line from the leaf up. */
  newStacks: Int32Array;
}

function ensureCapacity<A extends Uint8Array | Int32Array>(array: A, length: number): A {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => A)(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

function mixHash(hash: number, value: number, factor: number): number {
  const product = Math.imul(hash ^ value, factor);
  return product ^ (product >>> 15);
}

/** Both formats write a string and a stack in the same way. */
export class SymbolCollector {
  private text: Uint8Array;
  private strings: Int32Array;
  private frames: Int32Array;
  private stacks = new Int32Array(16 * STACK_FIELDS);
  /** Starts at 1, so that an empty string differs from a missing one. */
  private textEnd = 1;
  private stringsEnd = 0;
  /** Starts above 0, so that an empty stack differs from a missing one. */
  private framesEnd = FRAME_FIELDS;
  /** The result of `pack`. */
  packed!: SymbolData;
  private readonly pc: Uint64Parts = { high: 0, low: 0 };
  private readonly knownStacks: TupleIndex;
  /** `StackFlag`s, by the index of `knownStacks`. */
  private readonly knownFlags: RowList;

  /** Ids count up from 1, so none exceeds the size of what holds them. `previous` must have been packed. */
  constructor(
    private readonly highestId: number,
    previous?: SymbolCollector,
  ) {
    this.text = previous?.text ?? new Uint8Array(1024);
    this.strings = previous?.strings.fill(0) ?? new Int32Array(64);
    this.frames = previous?.frames ?? new Int32Array(1024);
    this.knownStacks = previous?.knownStacks ?? new TupleIndex();
    this.knownFlags = previous?.knownFlags ?? new RowList();
  }

  private readId(reader: VarintReader): number {
    const id = reader.readUint();
    if (id > this.highestId)
      throw reader.createParseError(`expected a string or stack id of at most ${this.highestId}, got ${id}`);
    return id;
  }

  readString(reader: VarintReader): void {
    const id = this.readId(reader);
    const length = reader.readUint();
    if (length > LIMITS.stringBytes)
      throw reader.createParseError(`expected a string within the limit of 1 MiB, got ${length} bytes`);
    reader.requireBytes(reader.pos + length, 'string');
    this.text = ensureCapacity(this.text, this.textEnd + length);
    this.strings = ensureCapacity(this.strings, 2 * id + 2);
    this.stringsEnd = Math.max(this.stringsEnd, 2 * id + 2);
    this.strings[2 * id] = this.textEnd;
    for (let left = length; left > 0; left--) this.text[this.textEnd++] = reader.bytes[reader.pos++];
    this.strings[2 * id + 1] = this.textEnd;
  }

  readStack(reader: VarintReader): void {
    const id = this.readId(reader);
    const depth = reader.readUint();
    if (depth > LIMITS.stackDepth)
      throw reader.createParseError(`expected a stack within the limit of ${LIMITS.stackDepth} frames, got ${depth}`);
    const start = this.framesEnd;
    this.frames = ensureCapacity(this.frames, start + depth * FRAME_FIELDS);
    const { frames, pc } = this;
    let [first, second, third] = [depth, depth, depth];
    for (let at = start; at < start + depth * FRAME_FIELDS; at += FRAME_FIELDS) {
      reader.readUint64(pc);
      for (let field = 0; field < FRAME_FIELDS; field++) frames[at + field] = reader.readInt32();
      reader.requireBytes(reader.pos, 'stack');
      const rest = (pc.high | 0) ^ (frames[at + 2] << 12);
      first = mixHash(mixHash(first, pc.low, 0x9e3779b1), rest, 0x85ebca6b);
      second = mixHash(mixHash(second, rest, 0xc2b2ae35), pc.low, 0x27d4eb2f);
      third = mixHash(third, first + second, 0x165667b1);
    }
    this.framesEnd = start + depth * FRAME_FIELDS;
    this.stacks = ensureCapacity(this.stacks, STACK_FIELDS * (id + 1));
    this.stacks.set([start, this.framesEnd, first, second, third], STACK_FIELDS * id);
  }

  /** The outermost function of the stack with the file's `id`. */
  getRootFunctionText(id: number): string {
    return this.getText(this.frames[this.stacks[STACK_FIELDS * id + 1] - FRAME_FIELDS]);
  }

  private getText(id: number): string {
    return Buffer.from(this.text.buffer).toString('utf8', this.strings[2 * id] ?? 0, this.strings[2 * id + 1] ?? 0);
  }

  /** `roles` caches the `Role` of each string id. */
  private computeStackFlags(start: number, end: number, roles: Uint8Array): number {
    let seen = 0;
    for (let at = start; at < end; at += FRAME_FIELDS) {
      const name = this.frames[at];
      if (roles[name] === 0) roles[name] = ROLES.get(this.getText(name)) ?? Role.None;
      seen |= roles[name];
    }
    const isInPhaseChange = (seen & ~Role.None) === Role.ChangesPhase;
    return (end > start ? StackFlag.HasFrames : 0) | (isInPhaseChange ? StackFlag.InPhaseChange : 0);
  }

  /** The names in stacks are the last strings to be written, so this shows that none are missing. */
  hasAllFrameNames(): boolean {
    const has = (id: number): boolean => id === 0 || this.strings[2 * id + 1] > 0;
    for (let at = FRAME_FIELDS; at < this.framesEnd; at += FRAME_FIELDS) {
      if (!has(this.frames[at]) || !has(this.frames[at + 1])) return false;
    }
    return true;
  }

  /** Call it once, when all has been read. */
  pack(): SymbolData {
    const { stacks, frames, knownStacks } = this;
    const stackNumbers = new Int32Array(Math.floor(stacks.length / STACK_FIELDS));
    const stackFlags = new Uint8Array(stackNumbers.length);
    const roles = new Uint8Array(this.stringsEnd / 2);
    let newStacks = new Int32Array(0);
    let length = 0;
    for (let id = 1, at = STACK_FIELDS; id < stackNumbers.length; id++, at += STACK_FIELDS) {
      const [start, end, known] = [stacks[at], stacks[at + 1], knownStacks.count];
      if (end === 0) continue;
      stackNumbers[id] = 1 + knownStacks.intern(stacks[at + 2], stacks[at + 3], stacks[at + 4], 0);
      if (knownStacks.count > known) this.knownFlags.add(this.computeStackFlags(start, end, roles));
      stackFlags[id] = this.knownFlags.rows[stackNumbers[id] - 1];
      if (knownStacks.count === known) continue;
      newStacks = ensureCapacity(newStacks, length + NewStackWord.Count + end - start);
      for (let field = 2; field < STACK_FIELDS; field++) newStacks[length++] = stacks[at + field];
      newStacks[length++] = (end - start) / FRAME_FIELDS;
      for (let field = start; field < end; field++) newStacks[length++] = frames[field];
    }
    // Copies, since the next generation reuses the buffers.
    const [text, strings] = [this.text.slice(0, this.textEnd), this.strings.slice(0, this.stringsEnd)];
    this.packed = { text, strings, stackNumbers, stackFlags, newStacks: newStacks.slice(0, length) };
    return this.packed;
  }
}
