/** Perfetto's protobuf: a list of packets, of which ftrace's marks and the process tree matter here. */
import { inflateSync, zstdDecompressSync } from 'node:zlib';
import { PbfReader } from 'pbf';
import { formatBytes, formatCount } from '../../text/units';
import type { ReadContext, Source } from '../format';
import { readBytes } from '../source';
import type { AtraceReader } from './atrace';

const getVarintTag = (field: number): number => field << 3;
const getMessageTag = (field: number): number => (field << 3) | 2;

/** Field numbers with their wire types, as they stand in the file. */
const Tag = {
  packet: getMessageTag(1),
  ftraceEvents: getMessageTag(1),
  processTree: getMessageTag(2),
  zlibPackets: getMessageTag(50),
  zstdPackets: getMessageTag(133),
  event: getMessageTag(2),
  timestamp: getVarintTag(1),
  eventThread: getVarintTag(2),
  print: getMessageTag(3),
  printed: getMessageTag(2),
  process: getMessageTag(1),
  thread: getMessageTag(2),
  id: getVarintTag(1),
  threadName: getMessageTag(2),
  commandLine: getMessageTag(3),
};

const BLOCK_BYTES = 2 ** 20;
/** Perfetto itself allows no more. */
const MAX_PACKET_BYTES = 2 ** 28;
const HEADER_BYTES = 11;
const [LETTER_E, BAR] = Buffer.from('E|');

/** Reads a length, and returns where that ends. */
function readFieldEnd(pbf: PbfReader, limit: number): number {
  const end = pbf.readVarint() + pbf.pos;
  if (end > limit) throw new Error(`expected a field to end by offset ${limit}, got ${end}`);
  return end;
}

/** A pprof profile begins with field 1 too, but there it holds the numbers 1 and 2, which a packet never does. */
export function isPerfetto(head: Buffer): boolean {
  if (head[0] !== Tag.packet || !head.some((byte) => byte < 9)) return false;
  const pbf = new PbfReader(head.subarray(1));
  try {
    const end = readFieldEnd(pbf, MAX_PACKET_BYTES);
    while (pbf.pos < Math.min(end, pbf.length)) {
      const tag = pbf.readVarint();
      if (tag < getVarintTag(1) || tag === getVarintTag(1) || tag === getVarintTag(2)) return false;
      pbf.skip(tag);
    }
    return end >= pbf.length ? pbf.pos <= end : pbf.pos === end && head[end + 1] === Tag.packet;
  } catch {
    return false;
  }
}

class PacketReader {
  private readonly pbf: PbfReader;

  constructor(
    private readonly bytes: Buffer,
    private readonly atrace: AtraceReader,
    private readonly isDecompressed = false,
  ) {
    this.pbf = new PbfReader(bytes);
  }

  /** Where the packet at `start` ends, which may be past the bytes. Its fields can be read next. */
  openPacket(start: number): number {
    this.pbf.pos = start;
    if (this.pbf.readVarint() !== Tag.packet) throw new Error(`expected a packet tag at offset ${start}`);
    return readFieldEnd(this.pbf, start + MAX_PACKET_BYTES);
  }

  readPacket(end: number): void {
    const { pbf } = this;
    while (pbf.pos < end) {
      const tag = pbf.readVarint();
      if (tag === Tag.ftraceEvents) this.readBundle(readFieldEnd(pbf, end));
      else if (tag === Tag.processTree) this.readProcessTree(readFieldEnd(pbf, end));
      else if ((tag === Tag.zlibPackets || tag === Tag.zstdPackets) && !this.isDecompressed)
        this.readCompressedPackets(tag, readFieldEnd(pbf, end));
      else pbf.skip(tag);
    }
  }

  private readCompressedPackets(tag: number, end: number): void {
    const compressed = this.bytes.subarray(this.pbf.pos, end);
    const decompress = tag === Tag.zlibPackets ? inflateSync : zstdDecompressSync;
    const bytes = decompress(compressed, { maxOutputLength: MAX_PACKET_BYTES });
    const inner = new PacketReader(bytes, this.atrace, true);
    for (let at = 0; at < bytes.length;) {
      at = inner.openPacket(at);
      if (at > bytes.length) throw new Error('a compressed packet is truncated');
      inner.readPacket(at);
    }
    this.pbf.pos = end;
  }

  private readBundle(end: number): void {
    const { pbf } = this;
    while (pbf.pos < end) {
      const tag = pbf.readVarint();
      if (tag === Tag.event) this.readEvent(readFieldEnd(pbf, end));
      else pbf.skip(tag);
    }
  }

  private readEvent(end: number): void {
    const { pbf, bytes, atrace } = this;
    let timeNs = 0;
    let tid = 0;
    let from = 0;
    let to = 0;
    while (pbf.pos < end) {
      const tag = pbf.readVarint();
      if (tag === Tag.timestamp) timeNs = pbf.readVarint();
      else if (tag === Tag.eventThread) tid = pbf.readVarint();
      else if (tag !== Tag.print) pbf.skip(tag);
      else {
        for (const printEnd = readFieldEnd(pbf, end); pbf.pos < printEnd;) {
          const inner = pbf.readVarint();
          if (inner !== Tag.printed) pbf.skip(inner);
          else {
            to = readFieldEnd(pbf, printEnd);
            from = pbf.pos;
            pbf.pos = to;
          }
        }
      }
    }
    if (timeNs === 0) return;
    atrace.recording.extendRange(timeNs, timeNs);
    if (to === from) return;
    if (bytes[from] === LETTER_E && bytes[from + 1] === BAR) atrace.addEnd(timeNs, tid);
    else atrace.add(timeNs, tid, bytes.toString('utf8', from, to).trimEnd());
  }

  private readProcessTree(end: number): void {
    const { pbf, atrace } = this;
    while (pbf.pos < end) {
      const tag = pbf.readVarint();
      if (tag === Tag.process) this.readName(readFieldEnd(pbf, end), Tag.commandLine, atrace.processNames);
      else if (tag === Tag.thread) this.readName(readFieldEnd(pbf, end), Tag.threadName, atrace.recording.threadNames);
      else pbf.skip(tag);
    }
  }

  /** Of a command line, the first word. */
  private readName(end: number, nameTag: number, names: Map<number, string>): void {
    const { pbf } = this;
    let id = 0;
    let name = '';
    while (pbf.pos < end) {
      const tag = pbf.readVarint();
      if (tag === Tag.id) id = pbf.readVarint();
      else if (tag !== nameTag || name) pbf.skip(tag);
      else {
        const nameEnd = readFieldEnd(pbf, end);
        name = this.bytes.toString('utf8', pbf.pos, nameEnd);
        pbf.pos = nameEnd;
      }
    }
    if (name) names.set(id, name);
  }
}

/** Returns warnings. A corrupt packet is skipped; corruption between packets ends the trace. */
export async function readPerfetto(
  source: Source,
  atrace: AtraceReader,
  progress: ReadContext['progress'],
): Promise<string[]> {
  let [offset, requestedBytes, corruptPackets] = [0, BLOCK_BYTES, 0];
  let isTruncated = false;
  while (offset < source.sizeBytes && !isTruncated) {
    const block = readBytes(source, offset, requestedBytes);
    const isLast = offset + block.length >= source.sizeBytes || block.length < requestedBytes;
    const reader = new PacketReader(block, atrace);
    let at = 0;
    requestedBytes = BLOCK_BYTES;
    while (at < block.length - (isLast ? 0 : HEADER_BYTES)) {
      let end: number | undefined;
      try {
        end = reader.openPacket(at);
        if (end <= block.length) reader.readPacket(end);
      } catch {
        if (end !== undefined) corruptPackets++;
      }
      if (end === undefined || end > block.length) {
        isTruncated = end === undefined || isLast;
        requestedBytes += (end ?? at) - at;
        break;
      }
      at = end;
      await progress((offset + at) / source.sizeBytes);
    }
    offset += at;
  }
  const truncationWarning = `The trace is truncated or corrupt at byte ${formatCount(offset)}: its last ${formatBytes(source.sizeBytes - offset)} are lost.`;
  const corruptionWarning = `Corrupt packets are left out (${formatCount(corruptPackets)}), so some events may be missing.`;
  return [...(isTruncated ? [truncationWarning] : []), ...(corruptPackets > 0 ? [corruptionWarning] : [])];
}
