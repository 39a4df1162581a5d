import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { type GoDirectories, readText } from './files';

/** Runs `go env` outside the workspace, whose go.mod could make it fetch and run another toolchain. */
export async function readGoDirectories(goPath: string): Promise<GoDirectories> {
  const options = { cwd: homedir(), env: { ...process.env, GOTOOLCHAIN: 'local' }, timeout: 10_000, windowsHide: true };
  const env: NodeJS.ProcessEnv = await promisify(execFile)(
    goPath,
    ['env', '-json', 'GOROOT', 'GOPATH', 'GOMODCACHE'],
    options,
  )
    .then(({ stdout }) => JSON.parse(stdout))
    .catch(() => process.env);
  const gopaths = (env.GOPATH || join(homedir(), 'go')).split(delimiter);
  return { goroot: env.GOROOT, gopaths, moduleCache: env.GOMODCACHE || join(gopaths[0], 'pkg', 'mod') };
}

/** Such as "go1.26.1", if `path` is in the standard library of a Go installation. */
export async function readToolchainVersion(path: string): Promise<string | undefined> {
  const root = /^(.*)[\\/]src[\\/]/.exec(path)?.[1];
  return root && /^go1\S*/.exec((await readText(join(root, 'VERSION'))) ?? '')?.[0];
}
