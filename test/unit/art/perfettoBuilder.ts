import { deflateSync } from 'node:zlib';
import { PbfWriter } from 'pbf';

/** Fields are [number, value]: a number, a text, bytes, or the fields of a nested message. */
function message(fields) {
  const pbf = new PbfWriter();
  for (const [field, value] of fields) {
    if (typeof value === 'number') pbf.writeVarintField(field, value);
    else pbf.writeBytesField(field, Array.isArray(value) ? message(value) : Buffer.from(value));
  }
  return Buffer.from(pbf.finish());
}

/** A Zstandard frame of one block that is stored as it is. */
function buildStoredZstdFrame(bytes) {
  const header = Buffer.from('28b52ffd0058000000', 'hex');
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

const COMPRESSORS = {
  none: (packets) => packets,
  zlib: (packets) => message([[1, [[50, deflateSync(packets)]]]]),
  zstd: (packets) => message([[1, [[133, buildStoredZstdFrame(packets)]]]]),
};

/** The marks of an ftrace text as a Perfetto trace. They are distributed over two CPUs, and so are out of order. */
export function buildPerfettoTrace(text, compression = 'none') {
  const marks = [...text.matchAll(/-(\d+) .* (\d+)\.(\d+): tracing_mark_write: (.*)/g)];
  const events = marks.map(([, tid, seconds, micros, mark]) => ({
    cpu: Math.floor(micros / 1000) % 2,
    fields: [
      [1, seconds * 1e9 + micros * 1e3],
      [2, Number(tid)],
      [3, [[2, `${mark}\n`]]],
    ],
  }));
  const bundle = (cpu) => [
    1,
    [[1, [[1, cpu], ...events.filter((event) => event.cpu === cpu).map(({ fields }) => [2, fields])]]],
  ];
  const processes = [
    [4711, 'om.example.shop'],
    [900, 'system_server'],
  ].map(([pid, name]) => [
    1,
    [
      [1, pid],
      [3, name],
      [3, '--flag'],
    ],
  ]);
  return COMPRESSORS[compression](message([bundle(1), [1, [[2, processes]]], bundle(0)]));
}
