import { type Command, Option } from 'commander';
import { type Basis, basisSchema } from '../../api/comparison';
import { openComparison } from '../../client/comparison';
import { formatMetricChange } from '../../text/comparison';
import { renderComparisonMarkdown } from '../markdown';
import { createJsonOption, parseCountOption, parsePercentOption, throwInvalidArgument } from '../options';
import { type CommonOptions, Session } from '../session';
import { CliError, ExitStatus, formatJson, printChunks, printWarning } from '../terminal';

interface CompareOptions extends CommonOptions {
  per?: Basis;
  ops?: { beforeOps: number; afterOps: number };
  /** A fraction: 0.1 for 10%. */
  threshold?: number;
  metric?: string[];
  format?: 'text' | 'markdown';
}

function parseOpsOption(text: string): CompareOptions['ops'] {
  if (!/^\d+,\d+$/.test(text)) throwInvalidArgument('the two operation counts, such as 1200,5000');
  const [beforeOps, afterOps] = text.split(',').map(parseCountOption);
  return { beforeOps, afterOps };
}

async function runCompare(beforePath: string, afterPath: string, options: CompareOptions): Promise<void> {
  const { per, ops, threshold, metric, format, json, limit } = options;
  if (metric && threshold === undefined) throw new CliError('--metric needs a --threshold.', ExitStatus.UsageError);
  const openRecording = (path: string): Promise<Session> => Session.open(path, options);
  const session = await openComparison(beforePath, afterPath, { entry: options.entry, openRecording });
  const report = await session.sendRequest('comparison', { per, ...ops, threshold, metricIds: metric });
  if (report.regressions.length > 0) process.exitCode = ExitStatus.OverThreshold;
  if (json) await printChunks([formatJson({ ...report, regressions: report.regressions.map(({ label }) => label) })]);
  else if (format === 'markdown') await printChunks([renderComparisonMarkdown(report, threshold, limit)]);
  else await printChunks([await session.renderPage({ name: 'compare', args: { per: report.per, ...ops } })]);
  for (const regression of report.regressions) printWarning(`over the threshold: ${formatMetricChange(regression)}.`);
  for (const warning of report.gateWarnings) printWarning(warning);
}

export function defineCompareCommand(command: Command): void {
  const bases = basisSchema.options.filter((basis) => basis !== 'file');
  command
    .addOption(
      new Option('--per <basis>', 'what totals are divided by (default: the first that both have)').choices(bases),
    )
    .option('--ops <before,after>', 'the operations in each run of the two sides', parseOpsOption)
    .option('--threshold <percent>', 'exit with status 3 if a metric got worse by more than this', parsePercentOption)
    .option('--metric <ids>', 'the gated metrics, comma-separated (default for Go: allocation,cycles)', (text) =>
      text.split(','),
    )
    .addOption(new Option('--format <format>', 'markdown suits a pull-request comment').choices(['text', 'markdown']))
    .addOption(createJsonOption().conflicts('format'))
    .action(runCompare);
}
