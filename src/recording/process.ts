import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Receives each line of standard output and standard error. */
  onLine(line: string): void;
}

/** How long a process may take to exit after SIGINT, which lets `go` delete its build directory. */
const KILL_TIMEOUT_MS = 2000;

/** `go test` runs the test binary as a child, which has to end too. */
function killProcessTree(pid: number, signalName: NodeJS.Signals): void {
  try {
    if (process.platform === 'win32')
      execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => {});
    else process.kill(-pid, signalName);
  } catch {
    // The process group has already exited.
  }
}

/** Returns whether the process exited with status 0. Rejects if it cannot be started. */
export async function runProcess(command: string, args: string[], options: ProcessOptions): Promise<boolean> {
  const { cwd, env, signal, onLine } = options;
  if (signal.aborted) return false;
  const detached = process.platform !== 'win32';
  const child = spawn(command, args, { cwd, env, detached, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
  let killTimer: NodeJS.Timeout | undefined;
  const kill = (): void => {
    if (child.pid === undefined) return;
    killProcessTree(child.pid, 'SIGINT');
    killTimer = setTimeout(killProcessTree, KILL_TIMEOUT_MS, child.pid, 'SIGKILL');
  };
  signal.addEventListener('abort', kill);
  try {
    const [exitCode] = await once(child, 'close');
    return exitCode === 0;
  } finally {
    clearTimeout(killTimer);
    signal.removeEventListener('abort', kill);
  }
}
