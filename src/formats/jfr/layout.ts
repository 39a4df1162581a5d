import type { StringTable } from '../../model/strings';
import type { Constants } from './constants';
import { COMMON_FIELDS, EVENTS, type EventSpec, Kind, Slot, THREAD_FIELDS } from './events';
import type { InlineNames } from './inlineNames';
import { decodeLong, StringTag } from './input';
import { Encoding, type Field, skipField, type Type, type Types } from './metadata';

enum Op {
  Number,
  Key,
  Text,
  PooledText,
  Float,
  Skip,
}

/** How to pick the requested fields out of one type of event, worked out once from the chunk's metadata. */
export class Layout {
  /** The event being handled. A field that this JDK lacks stays 0. */
  readonly values = new Float64Array(Slot.Spare + 1);
  readonly eventName: string;
  threadType?: Type;
  stackType?: Type;
  private readonly ops: Op[] = [];
  private readonly slots: Slot[] = [];
  private readonly fields: Field[] = [];
  private opCount = 0;

  constructor(
    type: Type,
    readonly spec: EventSpec,
  ) {
    this.eventName = type.name;
    this.planFields(
      type,
      '',
      new Map(
        Object.entries({ ...COMMON_FIELDS, ...(spec.kind === Kind.WorkerPhase ? {} : THREAD_FIELDS), ...spec.fields }),
      ),
    );
  }

  private planFields(type: Type, prefix: string, requestedFields: Map<string, Slot>): void {
    for (const field of type.fields) {
      if (field.encoding === Encoding.Struct && !field.isArray && prefix === '') {
        this.planFields(field.type, `${field.name}.`, requestedFields);
        continue;
      }
      const slot = requestedFields.get(prefix + field.name);
      const isNumber = !field.isArray && (field.encoding === Encoding.Long || field.encoding === Encoding.Key);
      const requestedOp = slot === undefined || field.isArray ? Op.Skip : selectOp(field, slot);
      const op = requestedOp === Op.Skip && isNumber ? Op.Number : requestedOp;
      if (op === Op.Key && slot === Slot.Thread) this.threadType = field.type;
      if (op === Op.Key && slot === Slot.Stack) this.stackType = field.type;
      this.ops.push(op);
      this.slots.push(requestedOp === Op.Skip ? Slot.Spare : (slot as Slot));
      this.fields.push(field);
      if (requestedOp !== Op.Skip) this.opCount = this.ops.length;
    }
  }

  read(constants: Constants, names: InlineNames, strings: StringTable): void {
    const { input } = constants.pools;
    const { bytes } = input;
    const { ops, slots, values, opCount } = this;
    let { pos } = input;
    for (let index = 0; index < opCount; index++) {
      const op = ops[index];
      if (op === Op.Number) {
        pos = decodeLong(bytes, pos, values, slots[index]);
        continue;
      }
      const isInline = op === Op.Text && isInlineString(bytes[pos]);
      input.pos = pos;
      values[slots[index]] = isInline ? names.read(input) : this.readField(index, constants, strings);
      pos = input.pos;
    }
    input.pos = pos;
  }

  /** Whether the fields up to the last requested one are numbers for `numberSlots`, and then a string for the name. */
  isNumbersAndName(numberSlots: Slot[]): boolean {
    const { ops, slots, opCount } = this;
    const hasName =
      opCount === numberSlots.length + 1 && ops[opCount - 1] === Op.Text && slots[opCount - 1] === Slot.Name;
    return hasName && numberSlots.every((slot, index) => ops[index] === Op.Number && slots[index] === slot);
  }

  private readField(index: number, constants: Constants, strings: StringTable): number {
    const { pools } = constants;
    const { input } = pools;
    const field = this.fields[index];
    switch (this.ops[index]) {
      case Op.Key:
        return input.readKey();
      case Op.Text:
        return strings.intern(pools.readText(field.type, Encoding.String).trim());
      case Op.PooledText:
        return constants.getName(field.type, input.readKey());
      case Op.Float: {
        const offset = input.pos;
        skipField(input, field);
        return input.pos <= input.end ? input.view.getFloat32(offset) : 0;
      }
      default:
        skipField(input, field);
        return 0;
    }
  }
}

export function isInlineString(tag: StringTag): boolean {
  return tag === StringTag.Utf8 || tag === StringTag.Chars;
}

function selectOp({ encoding }: Field, slot: Slot): Op {
  if (slot === Slot.Thread || slot === Slot.Stack) return encoding === Encoding.Key ? Op.Key : Op.Skip;
  if (encoding === Encoding.Long) return slot === Slot.Name ? Op.Skip : Op.Number;
  if (slot < Slot.Name) return Op.Skip;
  if (encoding === Encoding.Float) return Op.Float;
  if (encoding === Encoding.Key) return Op.PooledText;
  return encoding === Encoding.String ? Op.Text : Op.Skip;
}

export function buildLayouts(types: Types): Map<number, Layout> {
  const layouts = new Map<number, Layout>();
  for (const type of types.values()) {
    const spec = EVENTS.get(type.name);
    if (spec) layouts.set(type.id, new Layout(type, spec));
  }
  return layouts;
}
