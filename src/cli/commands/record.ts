import type { Command } from 'commander';
import { Destination } from '../../recording/destination';
import { parseTraceAddress } from '../../recording/pprofServer';
import { parseRecordingSeconds, recordServer } from '../../recording/recordServer';
import { recordTest } from '../../recording/recordTest';
import type { RecordingResult } from '../../recording/result';
import { canOpenTrace } from '../../recording/traceCheck';
import { escapeControlCharacters } from '../../text/controlCharacters';
import { createJsonOption, parseCountOption, parseGogcOption, parseSizeOption, throwInvalidArgument } from '../options';
import { CliError, ExitStatus, formatJson, printChunks, printWarning } from '../terminal';

const DEFAULT_DIRECTORY = 'traces';

interface RecordOptions {
  output?: string;
  count: number;
  json?: boolean;
}

interface RecordTestOptions extends RecordOptions {
  package: string;
  go: string;
  gogc?: number | 'off';
  gomemlimit?: number;
}

interface RecordServerOptions extends RecordOptions {
  duration: number;
}

async function runRecording(
  subject: string,
  { output, count, json }: RecordOptions,
  record: (destination: Destination, signal: AbortSignal) => Promise<RecordingResult>,
): Promise<void> {
  const abort = new AbortController();
  for (const signalName of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signalName, () => abort.abort());
  const destination = await (output === undefined
    ? Destination.reserveIn(DEFAULT_DIRECTORY, subject, count)
    : Destination.reserve(output, count));
  const { path, tracePaths, isComplete, warnings } = await record(destination, abort.signal);
  for (const warning of warnings) printWarning(warning);
  const complete = isComplete && tracePaths.length === count;
  if (!complete) process.exitCode = ExitStatus.Rejected;
  await printChunks([
    json ? formatJson({ path, traces: tracePaths, complete, warnings }) : `${escapeControlCharacters(path)}\n`,
  ]);
}

function runRecordTest(name: string, flags: string[], options: RecordTestOptions): Promise<void> {
  const { package: directory, go: goPath, gogc, gomemlimit: memoryLimitBytes } = options;
  // Standard output is reserved for the path of the recording.
  const onLine = (line: string): void => {
    process.stderr.write(`${line.split('\t').map(escapeControlCharacters).join('\t')}\n`);
  };
  return runRecording(name, options, (destination, signal) =>
    recordTest({ directory, name, goPath, flags, gogc, memoryLimitBytes }, destination, { signal, onLine }),
  );
}

function runRecordServer(address: string, options: RecordServerOptions): Promise<void> {
  const url = parseTraceAddress(address);
  // Not an argument parser, whose message would quote a password.
  if (!url)
    throw new CliError(
      'Give an address such as localhost:6060 or https://host/debug/pprof/trace.',
      ExitStatus.UsageError,
    );
  return runRecording(url.host, options, (destination, signal) =>
    recordServer({ url, seconds: options.duration, canOpenTrace, signal }, destination),
  );
}

function parseDurationOption(text: string): number {
  return parseRecordingSeconds(text) ?? throwInvalidArgument('a duration of up to an hour, such as 5s or 1m');
}

export function defineRecordCommand(record: Command): void {
  const addSubcommand = (usage: string, description: string): Command =>
    record
      .command(usage)
      .description(description)
      .option('-o, --output <path>', 'a new file, or with --count a new directory (default: a new name in ./traces)')
      .option('--count <runs>', 'how many runs to record', parseCountOption, 1)
      .addOption(createJsonOption());

  addSubcommand('test <name> [go-test-flags...]', 'record one test or benchmark; flags after -- go to go test')
    .option('--package <directory>', "the package's directory", '.')
    .option('--gogc <percent>', 'run with this GOGC, or off', parseGogcOption)
    .option('--gomemlimit <size>', 'run with this GOMEMLIMIT, such as 512M', parseSizeOption)
    .option('--go <path>', 'the go command', 'go')
    .action(runRecordTest);

  addSubcommand('server <address>', 'record a program that serves net/http/pprof')
    .option('--duration <time>', 'the length of each run, such as 10s', parseDurationOption, 5)
    .action(runRecordServer);
}
