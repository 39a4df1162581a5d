import type { Frame } from '../api/frame';
import type { StringId, StringTable } from './strings';
import { RowList, Table } from './table';
import { TupleIndex } from './tupleIndex';

export type FrameId = number;
export type StackId = number;
export const EMPTY_STACK: StackId = 0;

/** Distinct source positions. 12 bytes a row. */
export class FrameTable extends Table {
  function = new Int32Array(0);
  file = new Int32Array(0);
  /** One-based; 0 when unknown. */
  line = new Int32Array(0);
  private readonly index = new TupleIndex();

  constructor(private readonly strings: StringTable) {
    super();
  }

  override get memoryBytes(): number {
    return super.memoryBytes + this.index.memoryBytes;
  }

  intern(functionName: StringId, file: StringId, line: number): FrameId {
    const frame = this.index.intern(functionName, file, line | 0, 0);
    if (frame === this.count) {
      this.addRow();
      this.function[frame] = functionName;
      this.file[frame] = file;
      this.line[frame] = line;
    }
    return frame;
  }

  describe(frame: FrameId): Frame {
    const { strings } = this;
    return {
      function: strings.getText(this.function[frame]),
      file: strings.getText(this.file[frame]),
      line: this.line[frame],
    };
  }
}

/**
 * A prefix tree: a stack is its leaf frame on top of its caller's stack, which has a lower id. 8 bytes a row.
 * Most stacks are added right after their caller and are found there, so only the others need an index.
 */
export class StackTable extends Table {
  frame = new Int32Array(0);
  prefix = new Int32Array(0);
  /** Numbers the rows of `branches`. */
  private readonly index = new TupleIndex();
  private readonly branches = new RowList();

  constructor() {
    super();
    this.add(-1, -1);
  }

  override get memoryBytes(): number {
    return super.memoryBytes + this.index.memoryBytes + this.branches.memoryBytes;
  }

  /** Build a stack from its root: `push(push(EMPTY_STACK, main), callee)`. */
  push(prefix: StackId, frame: FrameId): StackId {
    const next = prefix + 1;
    if (next === this.count) return this.add(prefix, frame);
    if (this.prefix[next] === prefix && this.frame[next] === frame) return next;
    const branch = this.index.intern(prefix, frame, 0, 0);
    if (branch === this.branches.count) this.branches.add(this.add(prefix, frame));
    return this.branches.rows[branch];
  }

  private add(prefix: StackId, frame: FrameId): StackId {
    const stack = this.addRow();
    this.frame[stack] = frame;
    this.prefix[stack] = prefix;
    return stack;
  }

  /** Leaf first. */
  listFrames(stack: StackId): FrameId[] {
    const frames: FrameId[] = [];
    for (let at = stack; at !== EMPTY_STACK; at = this.prefix[at]) frames.push(this.frame[at]);
    return frames;
  }
}
