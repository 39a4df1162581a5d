import { type Input, StringTag } from './input';
import { Encoding, type Field, skipField, type Type, type Types } from './metadata';

export const METADATA_TYPE = 0;
export const CHECKPOINT_TYPE = 1;

/** A name may lie behind this many pool entries: a class, its symbol, a pooled string. */
const MAX_HOPS = 4;

/** The offsets of a chunk's constants. They are decoded on demand, and only the fields that are asked for. */
export class Pools {
  private readonly offsets = new Map<Type, Map<number, number>>();
  private readonly stringType?: Type;

  constructor(
    readonly input: Input,
    private readonly types: Types,
  ) {
    this.stringType = [...types.values()].find(({ encoding }) => encoding === Encoding.String);
  }

  /** Indexes the checkpoint at `at`, and returns the distance back to the one before it, 0 if none. */
  addCheckpoint(at: number): number {
    const { input } = this;
    input.pos = at;
    const end = at + input.readLong();
    const eventType = input.readLong();
    if (eventType !== CHECKPOINT_TYPE)
      throw input.createParseError(`expected a checkpoint (event type ${CHECKPOINT_TYPE}), got type ${eventType}`);
    input.readLong();
    input.readLong();
    const delta = input.readLong();
    input.pos++;
    for (let pools = input.readCount(); pools > 0; pools--) {
      const typeId = input.readLong();
      const type = this.types.get(typeId);
      if (!type) throw input.createParseError(`a constant pool has the undeclared type ${typeId}`);
      const offsets = this.offsets.get(type) ?? new Map<number, number>();
      this.offsets.set(type, offsets);
      const entry: Field = { name: '', type, encoding: type.encoding, isArray: false };
      for (let entries = input.readCount(); entries > 0; entries--) {
        const key = input.readKey();
        if (!offsets.has(key)) offsets.set(key, input.pos);
        skipField(input, entry);
      }
    }
    if (input.pos > Math.min(end, input.end))
      throw input.createParseError(`a checkpoint overruns its size of ${end - at} bytes`);
    return delta;
  }

  /** Moves the input to an entry, or to one of its fields. Returns false if there is none. */
  private seek(type: Type, key: number, field?: Field): boolean {
    const at = this.offsets.get(type)?.get(key);
    if (at === undefined) return false;
    this.input.pos = at;
    for (let index = 0; field && type.fields[index] !== field; index++) skipField(this.input, type.fields[index]);
    return true;
  }

  /** Calls `read` with the input at the named field of an entry, and then puts the input back. */
  readField<T>(type: Type, key: number, name: string, read: (field: Field) => T): T | undefined {
    const field = type.fields.find((candidate) => candidate.name === name);
    const { pos } = this.input;
    const value = field && this.seek(type, key, field) ? read(field) : undefined;
    this.input.pos = pos;
    return value;
  }

  getNumber(type: Type, key: number, name: string): number {
    const { input } = this;
    return (
      this.readField(type, key, name, ({ encoding }) =>
        encoding === Encoding.Byte ? input.bytes[input.pos] : input.readLong(),
      ) ?? 0
    );
  }

  getText(type: Type, key: number, name: string): string {
    return this.readField(type, key, name, (field) => this.readText(field.type, field.encoding)) ?? '';
  }

  /** The text that a pool entry stands for. */
  getEntryText(type: Type, key: number, hops = 0): string {
    const { pos } = this.input;
    const field = type.fields.find(({ name }) => name === 'name') ?? type.fields[0];
    const { type: inner, encoding } = field ?? { type, encoding: type.encoding };
    const text = hops < MAX_HOPS && this.seek(type, key, field) ? this.readText(inner, encoding, hops + 1) : '';
    this.input.pos = pos;
    return text;
  }

  /** Reads a string, or a key that leads to one. */
  readText(type: Type, encoding: Encoding, hops = 0): string {
    const { input } = this;
    if (encoding === Encoding.Key) return this.getEntryText(type, input.readKey(), hops);
    if (encoding !== Encoding.String) return '';
    const tag = input.bytes[input.pos++];
    return tag === StringTag.Pooled
      ? this.getEntryText(this.stringType as Type, input.readKey(), hops)
      : input.readText(tag);
  }
}
