import type { Input } from './input';

export enum Encoding {
  /** Any integer wider than a byte. */
  Long,
  Byte,
  Float,
  Double,
  String,
  /** The key of an entry in its type's pool. */
  Key,
  /** Its fields, in place. */
  Struct,
}

export interface Field {
  name: string;
  type: Type;
  encoding: Encoding;
  isArray: boolean;
}

export interface Type {
  id: number;
  /** Without the package, which differs between JDKs: "GCPhasePause", "Thread". */
  name: string;
  encoding: Encoding;
  fields: Field[];
}

export type Types = Map<number, Type>;

interface Element {
  name: string;
  attributes: Map<string, string>;
  children: Element[];
}

const MAX_NESTING = 16;

const PRIMITIVES = new Map<string, Encoding>([
  ...['long', 'int', 'short', 'char'].map((name) => [name, Encoding.Long] as const),
  ['byte', Encoding.Byte],
  ['boolean', Encoding.Byte],
  ['float', Encoding.Float],
  ['double', Encoding.Double],
  ['java.lang.String', Encoding.String],
]);

/** An application's own events keep their package, so that none is taken for the JDK's. */
const JDK_PACKAGE = /^(jdk(\.types)?|com\.oracle\.(jdk|jfr\.types)|java\.lang)\./;

function readElement(input: Input, strings: string[], depth: number): Element {
  if (depth > MAX_NESTING) throw input.createParseError(`metadata nesting exceeds the limit of ${MAX_NESTING}`);
  const string = (): string => strings[input.readLong()] ?? '';
  const element: Element = { name: string(), attributes: new Map(), children: [] };
  for (let left = input.readCount(); left > 0; left--) element.attributes.set(string(), string());
  for (let left = input.readCount(); left > 0; left--) element.children.push(readElement(input, strings, depth + 1));
  return element;
}

function findChildren(parent: Element, name: string): Element[] {
  return parent.children.filter((child) => child.name === name);
}

/** Reads the chunk's description of its own types, from just after the record's id. */
export function readTypes(input: Input): Types {
  const strings = Array.from({ length: input.readCount() }, () => input.readText(input.bytes[input.pos++]));
  const classes = findChildren(readElement(input, strings, 0), 'metadata').flatMap((metadata) =>
    findChildren(metadata, 'class'),
  );
  const types: Types = new Map();
  for (const { attributes } of classes) {
    const name = attributes.get('name') ?? '';
    const id = Number(attributes.get('id'));
    const encoding = PRIMITIVES.get(name) ?? Encoding.Struct;
    types.set(id, { id, name: name.replace(JDK_PACKAGE, ''), encoding, fields: [] });
  }
  for (const element of classes) {
    (types.get(Number(element.attributes.get('id'))) as Type).fields = findChildren(element, 'field').map(
      ({ attributes }) => {
        const type = types.get(Number(attributes.get('class')));
        if (!type)
          throw input.createParseError(
            `field ${attributes.get('name')} has the undeclared type ${attributes.get('class')}`,
          );
        const encoding = attributes.get('constantPool') === 'true' ? Encoding.Key : type.encoding;
        return { name: attributes.get('name') ?? '', type, encoding, isArray: attributes.get('dimension') === '1' };
      },
    );
  }
  if (types.size === 0) throw input.createParseError('expected type declarations in the metadata, got none');
  return types;
}

/** It calls only itself: V8 would inline a pair of functions into each other many times over, which is slow to compile. */
export function skipField(input: Input, { type, encoding, isArray }: Field, depth = 0): void {
  for (let left = isArray ? input.readCount() : 1; left > 0; left--) {
    if (encoding === Encoding.Long || encoding === Encoding.Key) {
      input.skipLong();
    } else if (encoding === Encoding.String) {
      input.skipString();
    } else if (encoding === Encoding.Struct) {
      if (depth > MAX_NESTING || input.pos > input.end)
        throw input.createParseError(`a ${type.name} value overruns the chunk or the nesting limit of ${MAX_NESTING}`);
      for (let index = 0; index < type.fields.length; index++) skipField(input, type.fields[index], depth + 1);
    } else {
      input.pos += encoding === Encoding.Byte ? 1 : encoding === Encoding.Float ? 4 : 8;
    }
  }
}
