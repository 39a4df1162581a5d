import type { Trace } from '../../model/trace';
import { formatBytes } from '../../text/units';
import { InvalidInputError } from '../errors';
import { type Format, HEAD_BYTES, type ReadContext, type Source } from '../format';
import { readBytes } from '../source';
import { declareCapabilities } from './capabilities';
import { formatTruncationWarning } from './decodeResult';
import { findAllHeaders, findHeaders, getGoReleases, type Header, NEWEST_FORMAT, OLDEST_FORMAT } from './header';
import { loadModel } from './load';

async function read(file: Source, trace: Trace, context: ReadContext): Promise<void> {
  const { recordingIndex = 0 } = context;
  // Searching the whole file for more headers is deferred until the first trace turns out not to fill it.
  let headers = recordingIndex === 0 ? findHeaders(readBytes(file, 0, HEAD_BYTES)).slice(0, 1) : findAllHeaders(file);
  const header = headers[recordingIndex];
  if (!header)
    throw new InvalidInputError(`The file has no trace number ${recordingIndex + 1}: it holds only ${headers.length}.`);
  describeFormat(header, trace);

  const source = { ...file, sizeBytes: headers[recordingIndex + 1]?.offset ?? file.sizeBytes };
  const result = await loadModel(source, header, trace, context);

  if (recordingIndex === 0 && result.offset < file.sizeBytes) headers = findAllHeaders(file);
  const getEndOffset = (index: number): number => headers[index + 1]?.offset ?? file.sizeBytes;
  const loss = formatTruncationWarning(
    result,
    header.offset,
    getEndOffset(recordingIndex),
    result.trustedUntilNs ?? trace.durationNs,
  );
  if (!result.hasEvents) {
    if (recordingIndex + 1 === headers.length) throw new InvalidInputError([...trace.warnings, loss].join(' '));
    trace.warnings.push(`Trace ${recordingIndex + 1} of the file is unreadable. ${loss}`);
    return read(file, trace, { ...context, recordingIndex: recordingIndex + 1 });
  }
  trace.warnings.push(...(loss ? [loss] : []), ...result.warnings);
  if (result.isStackTableTruncated) {
    trace.capabilities.stacks = 'sampled';
    trace.warnings.push(
      'The trace is truncated in its stack table, most likely by an incomplete download or copy. Its times are complete, but some stacks are missing.',
    );
  }
  if (headers.length === 1) return;
  trace.recordingIndex = recordingIndex;
  trace.hasRecordingChoiceWarning = true;
  trace.recordingTitles = headers.map(
    ({ version, offset }, index) =>
      `Trace ${index + 1} (${getGoReleases(version)}, ${formatBytes(getEndOffset(index) - offset)})`,
  );
  trace.warnings.push(
    `The file holds ${headers.length} traces, one appended to another. This is trace ${recordingIndex + 1}; choose another at the top of the view, or with --part.`,
  );
}

function describeFormat({ version }: Header, trace: Trace): void {
  if (version < OLDEST_FORMAT) {
    throw new InvalidInputError(
      'This trace was written by Go 1.5 or 1.6, which left out function names: they are only in the binary. Record it again with Go 1.7 or later.',
    );
  }
  trace.runtime = 'go';
  trace.title = getGoReleases(version);
  declareCapabilities(trace, version);
  if (version > NEWEST_FORMAT) {
    trace.warnings.push(
      `The trace's format, Go 1.${version}, is newer than GC Lens knows. It is read as Go 1.${NEWEST_FORMAT}, up to any event that is new.`,
    );
  }
}

export const GO_TRACE_FORMAT: Format = {
  recognizes: (head) => findHeaders(head).length > 0,
  read,
};
