import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { buildPerfettoTrace } from '../unit/art/perfettoBuilder';

const read = (...paths) => paths.map((path) => readFileSync(`test/fixtures/${path}`));
const listFixtures = (name) =>
  readdirSync(`test/fixtures/${name}`)
    .filter((file) => !/\.(md|java|lz4|jfr\.json|lz4\.json)$/.test(file))
    .map((file) => `${name}/${file}`);

/** For each reader, the files that are mutated. */
export const READERS = {
  go: () => read('go/convoy-1.26.trace', 'go/shop-1.22.trace', 'go/shop-1.26-flight.trace', 'server/server.trace'),
  'go-window': () =>
    read('go/sessions-1.22.trace.gz', 'go/sessions-1.26-tasks.trace.gz').map((bytes) => gunzipSync(bytes)),
  'go-legacy': () => read('go/shop-1.21-cpu.trace', 'go/shop-1.8.trace'),
  jfr: () => read(...listFixtures('jfr')),
  art: () => [
    ...read(
      'art/anr-android14.txt',
      'art/traces-android8.txt',
      'art/metrics.xml',
      'art/logcat.txt',
      'art/systrace.txt',
    ),
    ...['none', 'zlib', 'zstd'].map((compression) =>
      buildPerfettoTrace(read('art/systrace.txt')[0].toString(), compression),
    ),
  ],
  pprof: () =>
    read('server/server.heap.pprof', 'server/cpu.pprof', 'server/block.pprof').map((bytes) => gunzipSync(bytes)),
  gctrace: () => [...read('gclog/go-1.26.log'), Buffer.concat(read('gclog/go-1.26.log', 'gclog/go-1.26.log'))],
  'jvm-log': () =>
    read(...listFixtures('gclog').filter((path) => path.endsWith('.log.gz'))).map((bytes) =>
      gunzipSync(bytes).subarray(0, 60_000),
    ),
  compression: () => [
    ...read('saved/ci-artifact.zip', 'jfr/jdk21-g1.jfr.lz4'),
    gzipSync(read('go/convoy-1.26.trace')[0]),
  ],
};
