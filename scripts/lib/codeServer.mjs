// Runs code-server on loopback, behind a password, with a profile of its own and no use of the network.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSpawnArguments, currentSystem } from './platform.mjs';
import { listProfileArguments, QUIET_SETTINGS, writeSettings } from './profile.mjs';

/** conda-forge's launcher splits its arguments at spaces and takes any `node`, so its script is run directly. */
function buildCommandLine(program) {
  const prefix = join(realpathSync(program), '../..');
  const direct = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  return direct.every((path) => existsSync(path)) ? direct : [program];
}

function killProcessTree(pid) {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else process.kill(-pid, 'SIGKILL');
}

export async function startCodeServer({ program, profile, vsix, settings = {}, env = {}, askForTrust = false }) {
  writeSettings(profile, 'User', { ...QUIET_SETTINGS, ...settings });
  // In a remote window, as this one is, settings such as paths count only in the machine's file.
  const settingsPath = writeSettings(profile, 'Machine', settings);
  const password = randomBytes(12).toString('hex');
  const [command, ...args] = [
    ...buildCommandLine(program),
    ...['--config', join(profile, 'config.yaml')],
    ...listProfileArguments(profile),
  ];
  // Inherited from a VS Code terminal, these would hand the call to that window, or replace the password.
  const { VSCODE_IPC_HOOK_CLI: _hook, HASHED_PASSWORD: _hash, PORT: _port, ...inherited } = process.env;
  const options = {
    env: { ...inherited, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: profile, PASSWORD: password, ...env },
  };
  const installArgs = [...args, '--install-extension', vsix, '--force'];
  if (vsix) await promisify(execFile)(...buildSpawnArguments(currentSystem, command, installArgs, options));

  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'password');
  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!askForTrust) args.push('--disable-workspace-trust');
  // In a process group of its own, so that its extension hosts and terminals end with it.
  const serverOptions = { ...options, detached: process.platform !== 'win32', stdio: ['ignore', 'pipe', 'pipe'] };
  const server = spawn(...buildSpawnArguments(currentSystem, command, args, serverOptions));
  const exited = once(server, 'exit');
  const kill = () => {
    if (server.exitCode === null && server.signalCode === null) killProcessTree(server.pid);
  };
  process.once('exit', kill);

  let output = '';
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    url,
    password,
    settingsPath,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
