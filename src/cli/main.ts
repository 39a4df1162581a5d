#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { allocationGroupingSchema } from '../api/allocations';
import { RequestError } from '../api/errors';
import { PROFILE_KIND_IDS } from '../api/profileKinds';
import { runAllocations } from './commands/allocations';
import { defineCompareCommand } from './commands/compare';
import { runProfile } from './commands/profile';
import { defineRecordCommand } from './commands/record';
import { runSummary } from './commands/summary';
import { runTune } from './commands/tune';
import { runGoroutines, runLatency, runTab } from './commands/views';
import { createJsonOption, parseCountOption, parseGogcOption, parseSizeOption, parseTimeOption } from './options';
import { CliError, ExitStatus, printWarning } from './terminal';

const program = new Command('gclens')
  .description(
    'See which lines lose time to the garbage collector, in Go traces, JFR files, GC logs and Android GC dumps.',
  )
  .version(version)
  .addHelpText(
    'after',
    '\nA file named - is standard input.\nExit status: 0 done, 1 a file was rejected or a recording failed, 2 usage error, 3 over the threshold of compare.',
  )
  .showHelpAfterError('Start with: gclens summary FILE. For more: gclens --help')
  .exitOverride();

function addCommand(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--from <time>', 'read only from this time on, such as 1.5s', parseTimeOption)
    .option('--to <time>', 'read only up to this time', parseTimeOption)
    .option('--part <number>', "which of the file's recordings or processes, from 1", parseCountOption)
    .option('--entry <name>', 'which file of a zip archive, or which JFR repository of a directory')
    .option('--memory <size>', 'the memory budget, such as 4G (default: fitted to the machine)', parseSizeOption)
    .option('--heap <file>', "a heap profile of the trace's program (default: NAME.heap.pprof beside it)")
    .option('--heap-base <file>', 'an earlier heap profile, to subtract from it')
    .option('--limit <rows>', 'how many rows of each table to print', parseCountOption, 20);
}

addCommand('summary <files...>', 'print the GC figures and findings; for several files, a row for each')
  .addOption(createJsonOption())
  .action(runSummary);

addCommand('profile <file>', 'print or export a profile of a recording, or a pprof file')
  .addOption(
    new Option('--kind <kind>', 'which profile (default: gc; for a JVM with no stalls, alloc or forced)').choices(
      PROFILE_KIND_IDS,
    ),
  )
  .option('--category <name>', 'only this category, such as "assist wait"')
  .addOption(
    new Option('--sample-index <name>', 'which sample type of a pprof file, such as alloc_space').conflicts('kind'),
  )
  .option('--base <file>', 'an earlier pprof file, to subtract from this one')
  .option('--lines', 'a row for each line, not each function')
  .addOption(createJsonOption().conflicts('format'))
  .addOption(new Option('--format <format>', 'export for another tool').choices(['pprof', 'folded']))
  .option('-o, --output <file>', 'write to this file; - is standard output')
  .action(runProfile);

addCommand('allocations <file>', 'print who allocated, with the GC time that each caused and paid')
  .addOption(new Option('--by <rows>', 'what to sum by').choices(allocationGroupingSchema.options).default('group'))
  .addOption(createJsonOption())
  .action(runAllocations);

addCommand('goroutines <file>', 'print time by state for each goroutine or thread')
  .addOption(createJsonOption())
  .action(runGoroutines);

addCommand('latency <file>', 'explain the slowest 1% of a task, region or goroutine')
  .option('--task <name>', 'a task type')
  .option('--region <name>', 'a region type')
  .option('--goroutine <function>', 'the goroutines that start in this function')
  .option('--requests', 'the requests of a net/http or gRPC server, inferred from its stacks')
  .addOption(createJsonOption())
  .action(runLatency);

addCommand('tune <file>', 'predict what GOGC and GOMEMLIMIT would do, and recommend a pair')
  .option('--gogc <percent>', 'predict for this GOGC, or off', parseGogcOption)
  .option('--gomemlimit <size>', 'predict for this GOMEMLIMIT, such as 800M', parseSizeOption)
  .option(
    '--available-memory <size>',
    'what the process may use (default: about four times its peak heap)',
    parseSizeOption,
  )
  .addOption(createJsonOption())
  .action(runTune);

addCommand('tab <file> <title>', "print one of the editor's tabs, such as GC or Tasks").action(runTab);

defineCompareCommand(addCommand('compare <before> <after>', 'compare two recordings, or two directories of runs'));

defineRecordCommand(program.command('record').description('record a Go test, benchmark or server'));

program
  .command('mcp')
  .description('serve the Model Context Protocol on standard input and output, for a coding agent')
  .option('--memory <size>', 'the memory budget, such as 4G (default: fitted to the machine)', parseSizeOption)
  .action(({ memory }: { memory?: number }) => {
    // A separate bundle, so that no other command loads the SDK.
    const bundle: typeof import('../mcp/main') = createRequire(__filename)('./mcp.js');
    bundle.serveMcp(memory);
  });

function getExitStatus(error: NodeJS.ErrnoException): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : ExitStatus.UsageError;
  // The reader has closed the pipe, as with `| head`.
  if (error.code === 'EPIPE') return Number(process.exitCode ?? 0);
  printWarning(error.message);
  if (error instanceof RequestError) return ExitStatus.UsageError;
  return error instanceof CliError ? error.status : ExitStatus.Rejected;
}

// With `2>&1 | head`, a warning may find the pipe closed. That must not replace the exit status.
process.stderr.on('error', () => {});

program.parseAsync().catch((error) => {
  process.exitCode = getExitStatus(error);
});
