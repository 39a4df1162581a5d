import { EMPTY_STACK, type StackId } from '../../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../../model/strings';
import { NONE, RowList } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { TupleIndex } from '../../../model/tupleIndex';
import { FileSymbols } from '../spans/fileSymbols';
import { BUILTIN_STRINGS, FRAME_FIELDS, NewStackWord, type SymbolData } from '../symbolData';

/** The distinct stacks of the whole trace, numbered from 1. */
export class KnownStacks {
  /** By the stack's hash. */
  readonly index = new TupleIndex();
  /** These two are by number. */
  readonly stacks = new RowList();
  readonly rootFunctions = new RowList();
  /** Each decoder numbers the stacks that it has seen in its own way. These give the trace's numbers for those. */
  private readonly numbersByDecoder: RowList[] = [];
  /** An event refers to a stack id that the file does not define. */
  hasUndefinedStacks = false;

  constructor() {
    this.stacks.add(EMPTY_STACK);
    this.rootFunctions.add(EMPTY_STRING);
  }

  get memoryBytes(): number {
    const parts = [this.index, this.stacks, this.rootFunctions, ...this.numbersByDecoder];
    return parts.reduce((bytes, part) => bytes + part.memoryBytes, 0);
  }

  getNumbers(decoder: number): RowList {
    if (!this.numbersByDecoder[decoder]) {
      this.numbersByDecoder[decoder] = new RowList();
      this.numbersByDecoder[decoder].add(0);
    }
    return this.numbersByDecoder[decoder];
  }
}

/** Turns one generation's string and stack ids into the model's. */
export class Symbols extends FileSymbols {
  /** Indexed by the file's string id, after the built-in strings. */
  private readonly stringIds: Int32Array;
  private readonly numbers: RowList;

  constructor(
    private readonly trace: Trace,
    data: SymbolData,
    private readonly known: KnownStacks,
    decoder: number,
  ) {
    super(data);
    this.stringIds = new Int32Array(BUILTIN_STRINGS.length + data.strings.length / 2 + 1).fill(NONE);
    this.numbers = known.getNumbers(decoder);
    const { newStacks } = data;
    for (let at = 0, end = 0; at < newStacks.length; at = end) {
      const start = at + NewStackWord.Count;
      end = start + newStacks[at + NewStackWord.Depth] * FRAME_FIELDS;
      const number = 1 + known.index.intern(newStacks[at], newStacks[at + 1], newStacks[at + 2], 0);
      this.numbers.add(number);
      if (number < known.stacks.count) continue;
      known.stacks.add(this.internFrames(start, end));
      known.rootFunctions.add(this.getString(end > start ? Math.max(0, newStacks[end - FRAME_FIELDS]) : 0));
    }
  }

  get memoryBytes(): number {
    // The decoder's buffers, its copy of them, and the copy that reached this thread.
    const dataBytes = 3 * Object.values(this.data).reduce((bytes, array) => bytes + array.byteLength, 0);
    return dataBytes + this.stringIds.byteLength + this.known.memoryBytes;
  }

  override getString(id: number): StringId {
    const { stringIds } = this;
    const index = id + BUILTIN_STRINGS.length;
    if (index < 0 || index >= stringIds.length) return EMPTY_STRING;
    if (stringIds[index] === NONE) stringIds[index] = this.trace.strings.intern(this.getText(id));
    return stringIds[index];
  }

  override getStack(id: number): StackId {
    return this.known.stacks.rows[this.getStackNumber(id)];
  }

  /** The outermost function, which is the goroutine's start function. */
  getRootFunction(id: number): StringId {
    return this.known.rootFunctions.rows[this.getStackNumber(id)];
  }

  private getStackNumber(id: number): number {
    const { stackNumbers } = this.data;
    if (id <= 0) return 0;
    const decoderNumber = id < stackNumbers.length ? stackNumbers[id] : 0;
    if (decoderNumber === 0) this.known.hasUndefinedStacks = true;
    return this.numbers.rows[decoderNumber];
  }

  private internFrames(start: number, end: number): StackId {
    const { frames, stacks } = this.trace;
    const wire = this.data.newStacks;
    let stack = EMPTY_STACK;
    for (let at = end - FRAME_FIELDS; at >= start; at -= FRAME_FIELDS) {
      const name = this.getString(Math.max(0, wire[at]));
      stack = stacks.push(
        stack,
        frames.intern(name, this.getString(Math.max(0, wire[at + 1])), Math.max(0, wire[at + 2])),
      );
    }
    return stack;
  }
}
