import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Analysis } from '../analysis/analysis';
import type { Coroutine } from '../analysis/coroutine';
import { encodePprof, formatFoldedStacks } from '../analysis/profiles/export';
import { getSamples } from '../analysis/profiles/samples';
import { getTablePage } from '../analysis/tables/rows';
import { formatDelimited } from '../analysis/tables/text';
import { RequestError } from '../api/errors';
import type { TableQuery } from '../api/page';
import type { Cancellation, ParamsOf } from '../api/protocol';
import type { EngineRequests } from '../api/requests';
import type { Selection } from '../api/selection';
import type { Engine } from './engine';
import { isSameFile } from './sameFile';

const ROWS_PER_CHUNK = 2048;

type ProfileExport = ParamsOf<EngineRequests, 'exportProfile'>;

export function* exportProfile(
  analysis: Analysis,
  { selection, subject }: ProfileExport,
): Coroutine<string | Uint8Array> {
  const samples = yield* getSamples(analysis, selection, subject.kind, subject.category);
  return subject.format === 'folded'
    ? formatFoldedStacks(analysis.trace, samples)
    : encodePprof(analysis.trace, subject.kind, samples, analysis.getRange(selection));
}

async function* streamCsv(
  engine: Engine,
  selection: Selection,
  query: TableQuery,
  cancellation: Cancellation,
): AsyncGenerator<string> {
  // Without a byte order mark, Excel does not read UTF-8.
  yield '\ufeff';
  for (let offset = 0, rowCount = 1; offset < rowCount; offset += ROWS_PER_CHUNK) {
    const page = await engine.query((it) => getTablePage(it, selection, query, offset, ROWS_PER_CHUNK), cancellation);
    yield formatDelimited(page, ',', offset === 0);
    rowCount = page.rowCount;
  }
}

export async function exportFile(
  engine: Engine,
  { selection, subject, path }: ParamsOf<EngineRequests, 'exportFile'>,
  cancellation: Cancellation,
): Promise<null> {
  if (isSameFile(path, engine.path))
    throw new RequestError('invalid-params', `${path} is the trace itself. Choose another name.`);
  const chunks =
    subject.format === 'csv'
      ? streamCsv(engine, selection, subject.query, cancellation)
      : [await engine.query((it) => exportProfile(it, { selection, subject }), cancellation)];
  await pipeline(chunks, createWriteStream(path));
  return null;
}
