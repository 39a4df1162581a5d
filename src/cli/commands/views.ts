import type { TypeRef } from '../../api/records';
import { type CommonOptions, Session } from '../session';
import { CliError, ExitStatus, formatJson, printChunks, streamJsonArray } from '../terminal';

const RECORDS_PER_BATCH = 4096;
const TYPE_OPTIONS = { task: 'taskType', region: 'regionType', goroutine: 'group' } as const;

export async function runGoroutines(path: string, options: CommonOptions): Promise<void> {
  const session = await Session.open(path, options);
  if (session.info.isProfileOnly)
    throw new CliError(`${path} is a pprof profile, which has no timeline. Use gclens profile.`, ExitStatus.UsageError);
  await printChunks(
    options.json
      ? streamJsonArray(
          session.streamBatches(
            (paging) => session.sendRequest('trackRecords', { selection: session.selection, ...paging }),
            RECORDS_PER_BATCH,
          ),
        )
      : [await session.renderPage({ name: 'tracks' })],
  );
}

export async function runTab(path: string, title: string, options: CommonOptions): Promise<void> {
  const session = await Session.open(path, options);
  const { tabs } = session.info;
  const found = tabs.find((candidate) => candidate.title.toLowerCase().startsWith(title.toLowerCase()));
  if (!found) {
    const titles = tabs.map((candidate) => candidate.title).join(', ');
    throw new CliError(`${path} has no tab "${title}". It has: ${titles}`, ExitStatus.UsageError);
  }
  await printChunks([await session.renderPage(found.page)]);
}

export interface LatencyOptions extends CommonOptions {
  task?: string;
  region?: string;
  goroutine?: string;
  requests?: boolean;
}

function parseTypeOptions(options: LatencyOptions): TypeRef {
  const chosen: TypeRef[] = Object.entries(TYPE_OPTIONS).flatMap(([option, kind]) => {
    const name = options[option as keyof typeof TYPE_OPTIONS];
    return name === undefined ? [] : { kind, name };
  });
  if (options.requests) chosen.push({ kind: 'request', name: '' });
  if (chosen.length !== 1)
    throw new CliError('Give one of --task, --region, --goroutine and --requests.', ExitStatus.UsageError);
  return chosen[0];
}

export async function runLatency(path: string, options: LatencyOptions): Promise<void> {
  const isNamed = [options.task, options.region, options.goroutine, options.requests].some(
    (name) => name !== undefined,
  );
  const type = isNamed || options.json ? parseTypeOptions(options) : undefined;
  const session = await Session.open(path, options);
  if (!session.info.hasAllTrackStates) {
    throw new CliError(
      `${path} is not an execution trace, and only those record what latency needs.`,
      ExitStatus.UsageError,
    );
  }
  const record = type && (await session.sendRequest('latency', { selection: session.selection, type }));
  await printChunks([options.json ? formatJson(record) : await session.renderPage({ name: 'latency', args: type })]);
}
