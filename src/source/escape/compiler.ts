/** Asks the Go compiler why values escape to the heap. */
import { execFile } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';

const TIMEOUT_MS = 5 * 60_000;
const MAX_OUTPUT_BYTES = 2 ** 28;

/** A message of the compiler, at a one-based line and byte column of a file of the package. */
export interface CompilerMessage {
  fileName: string;
  line: number;
  column: number;
  text: string;
}

export interface Escape extends CompilerMessage {
  /** The data flow from the value to the heap. The last step is the reason. */
  steps: CompilerMessage[];
}

const MESSAGE = /^(?:.*[\\/])?([^\\/]+\.go):(\d+):(\d+): (.*)$/;
const EXPLANATION_HEADER = /^(\S.* escapes to heap)(?: in \S+)?:$/;
const STEP = /^\s+from (.*) at (?:.*[\\/])?([^\\/:]+):(\d+)(?::(\d+))?$/;

/** The explained escapes at one line, from the output of `-gcflags=-m=2`. */
export function parseEscapes(output: string, fileName: string, line: number): Escape[] {
  const escapes = new Map<string, Escape>();
  let current: Escape | undefined;
  for (const outputLine of output.split(/\r?\n/)) {
    const [, messageFile, messageLine, column, text = ''] = MESSAGE.exec(outputLine) ?? [];
    if (!text.startsWith(' ')) current = undefined;
    if (messageFile !== fileName || Number(messageLine) !== line) continue;
    const [header, step] = [EXPLANATION_HEADER.exec(text), STEP.exec(text)];
    const key = `${column} ${header?.[1]}`;
    // A value may reach the heap by several paths, and the first is enough.
    if (header && !escapes.has(key)) {
      current = { fileName, line, column: Number(column), text: header[1], steps: [] };
      escapes.set(key, current);
    } else if (step) {
      current?.steps.push({ fileName: step[2], line: Number(step[3]), column: Number(step[4] ?? 1), text: step[1] });
    }
  }
  return [...escapes.values()];
}

/** On Windows, `go` recognises only `NUL` as the null device, and not the device path in `os.devNull`. */
export function buildCompileArguments(path: string, platform = process.platform): string[] {
  const command = path.endsWith('_test.go') ? ['test', '-c', '-vet=off'] : ['build'];
  return [...command, '-gcflags=-m=2', '-o', platform === 'win32' ? 'NUL' : '/dev/null', '.'];
}

/** Compiles the file's package as it is on disk, and discards the result. It downloads no module or toolchain. */
export async function explainEscapes(
  goPath: string,
  path: string,
  line: number,
  signal?: AbortSignal,
): Promise<Escape[]> {
  const { stderr } = await promisify(execFile)(goPath, buildCompileArguments(path), {
    cwd: dirname(path),
    env: { ...process.env, GOPROXY: 'off', GONOPROXY: 'none' },
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIMEOUT_MS,
    windowsHide: true,
    signal,
  }).catch((error: NodeJS.ErrnoException & { stderr?: string }) => {
    if (error.code === 'ENOENT')
      throw new Error(`The go command "${goPath}" was not found. Install Go, or set gcLens.goPath.`);
    const lastLines = error.stderr?.trim().split('\n').slice(-3).join(' ');
    throw new Error(`The package of ${basename(path)} does not build: ${lastLines || error.message}`);
  });
  return parseEscapes(stderr, basename(path), line);
}
