import { isRecorderThreadName } from '../../model/recorderThreads';
import { EMPTY_STACK, type FrameId, type StackId } from '../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../model/strings';
import type { Trace } from '../../model/trace';
import { LIMITS } from '../limits';
import { skipField, type Type } from './metadata';
import type { Pools } from './pools';

export interface JavaThread {
  /** Java's id; for a thread of the VM itself, the OS's. */
  id: number;
  isJava: boolean;
  name: string;
  isVirtual: boolean;
  /** A platform thread that runs virtual threads. */
  isCarrier: boolean;
  /** One of Flight Recorder's own threads. */
  isRecorder: boolean;
}

interface Method {
  function: StringId;
  file: StringId;
}

/** The class that a method is in. */
interface Owner {
  prefix: string;
  file: StringId;
}

/** The source file of a class, as far as its name tells: `a/b/Outer$Inner` is in `a/b/Outer.java`. */
function getSourceFile(className: string): string {
  return className && `${className.replace(/(?<=[^/])\$.*/, '')}.java`;
}

function getOrCompute<T>(cache: Map<number, T>, key: number, compute: () => T): T {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as T;
}

/** Turns one chunk's pool keys into the model's stacks and names, each once. */
export class Constants {
  private readonly stacks = new Map<number, StackId>();
  /** Hidden methods, such as a lambda's proxy, are `undefined`. */
  private readonly methods = new Map<number, Method | undefined>();
  private readonly owners = new Map<number, Owner>();
  private readonly threads = new Map<number, JavaThread>();
  private readonly names = new Map<Type, Map<number, StringId>>();

  constructor(
    readonly pools: Pools,
    private readonly trace: Trace,
  ) {}

  getName(type: Type, key: number): StringId {
    const names = this.names.get(type) ?? new Map<number, StringId>();
    const known = names.get(key);
    if (known !== undefined) return known;
    const text = this.pools.getEntryText(type, key).trim();
    const id = this.trace.strings.intern(type.name === 'Class' ? formatClassName(text) : text);
    this.names.set(type, names.set(key, id));
    return id;
  }

  getThread(type: Type, key: number): JavaThread {
    const { pools } = this;
    return (
      this.threads.get(key) ??
      getOrCompute(this.threads, key, () => {
        const javaId = pools.getNumber(type, key, 'javaThreadId');
        const id = javaId > 0 ? javaId : Math.max(0, pools.getNumber(type, key, 'osThreadId'));
        const isVirtual = pools.getNumber(type, key, 'virtual') !== 0;
        const name =
          pools.getText(type, key, 'javaName') || (isVirtual ? 'virtual thread' : pools.getText(type, key, 'osName'));
        const isCarrier = pools.getText(type, key, 'group') === 'CarrierThreads';
        return { id, isJava: javaId > 0, name, isVirtual, isCarrier, isRecorder: isRecorderThreadName(name) };
      })
    );
  }

  getStack(type: Type, key: number): StackId {
    return (
      this.stacks.get(key) ??
      getOrCompute(this.stacks, key, () => {
        const frames = this.pools.readField(type, key, 'frames', (field) => this.readFrames(field.type)) ?? [];
        return frames.reduceRight((caller, frame) => this.trace.stacks.push(caller, frame), EMPTY_STACK);
      })
    );
  }

  private readFrames({ fields }: Type): FrameId[] {
    const { input } = this.pools;
    const frames: FrameId[] = [];
    for (let left = Math.min(input.readCount(), LIMITS.stackDepth); left > 0; left--) {
      let method: Method | undefined;
      let line = 0;
      for (const field of fields) {
        if (field.name === 'method') method = this.getMethod(field.type, input.readKey());
        else if (field.name === 'lineNumber') line = Math.max(0, input.readLong() | 0);
        else skipField(input, field);
      }
      if (method) frames.push(this.trace.frames.intern(method.function, method.file, line));
    }
    return frames;
  }

  private getMethod(type: Type, key: number): Method | undefined {
    const { pools } = this;
    const { strings } = this.trace;
    return (
      this.methods.get(key) ??
      getOrCompute(this.methods, key, () => {
        const name = pools.getText(type, key, 'name');
        if (name === '' || pools.getNumber(type, key, 'hidden') !== 0) return undefined;
        const owner = pools.readField(type, key, 'type', (field) => this.getOwner(field.type, pools.input.readKey()));
        return { function: strings.intern((owner?.prefix ?? '') + name), file: owner?.file ?? EMPTY_STRING };
      })
    );
  }

  private getOwner(type: Type, key: number): Owner {
    return getOrCompute(this.owners, key, () => {
      const name = this.pools.getEntryText(type, key);
      return {
        prefix: name && `${formatClassName(name)}.`,
        file: this.trace.strings.intern(getSourceFile(name.replaceAll('.', '/'))),
      };
    });
  }
}

const PRIMITIVE_NAMES: Record<string, string> = {
  B: 'byte',
  C: 'char',
  D: 'double',
  F: 'float',
  I: 'int',
  J: 'long',
  S: 'short',
  Z: 'boolean',
};

/** From the JVM's `java/lang/String` or `[[I` to Java's own spelling. */
function formatClassName(internal: string): string {
  const [, brackets, element] = /^(\[*)(.*)$/s.exec(internal) as RegExpExecArray;
  const name =
    brackets === '' ? element : element.length === 1 ? (PRIMITIVE_NAMES[element] ?? element) : element.slice(1, -1);
  return name.replaceAll('/', '.') + '[]'.repeat(brackets.length);
}
