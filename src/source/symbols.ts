/** Parses the function names that the runtimes record. */
import type { Frame } from '../api/frame';

export function isJvmFrame(frame: Frame): boolean {
  return /\.(java|kts?|scala|groovy)$/.test(frame.file);
}

/** `example.com/a.(*T).Run.func1` is in package `example.com/a`, and has the names T, Run and func1. */
export function parseGoSymbol(name: string): { packagePath: string; names: string[] } {
  const plain = name.replace(/\[.*\]/, '');
  const dot = plain.indexOf('.', plain.lastIndexOf('/') + 1);
  // The linker writes the dots of a package's last element as %2e. External tests are in `<package>_test`.
  const packagePath = plain
    .slice(0, Math.max(dot, 0))
    .replaceAll('%2e', '.')
    .replace(/_test$/, '')
    .replace(/^(.+)\/vendor\//, '');
  return { packagePath, names: plain.slice(dot + 1).match(/[\p{L}\p{N}_]+/gu) ?? [] };
}

/** `a.b.Outer$Inner.lambda$run$0` is in package `a.b`, top-level class `Outer`, and the method `run` of the source. */
export function parseJvmSymbol(name: string): { packageName: string; topLevelClass: string; method: string } {
  const parts = name.split('.');
  const method = (parts.pop() ?? '').replace(/^lambda\$/, '').replace(/[$-].*/, '');
  const topLevelClass = (parts.pop() ?? '').replace(/(.)\$.*/, '$1');
  return { packageName: parts.join('.'), topLevelClass, method };
}

/** A closure, a lambda or a loop's body, which runs apart from the function that holds its text. */
export function isClosure(frame: Frame): boolean {
  return isJvmFrame(frame)
    ? /lambda[$-]/.test(frame.function)
    : /\.(func|gowrap|deferwrap)\d|-range\d/.test(frame.function);
}
