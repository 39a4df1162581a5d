// Synthetic GC logs, in the layouts of JDK 25's -Xlog:gc* and of a Go server's standard error.
import { closeSync, openSync, writeSync } from 'node:fs';

const START_MS = Date.UTC(2027, 0, 4);
const COLLECTIONS_PER_WRITE = 500;
const REQUEST_LINES_PER_CYCLE = 20;
const SPARSE_REQUEST_LINES_PER_CYCLE = 200;

function formatG1Collection(id) {
  const pauseMs = 3 + (id % 997) / 100;
  const formatLines = (uptimeMs, lines) => {
    const stamp = `[${new Date(START_MS + uptimeMs).toISOString().replace('Z', '+0000')}][${(uptimeMs / 1000).toFixed(3)}s]`;
    return lines.map(([tags, text]) => `${stamp}[info][${tags.padEnd(12)}] GC(${id}) ${text}\n`).join('');
  };
  const pause = 'Pause Young (Normal) (G1 Evacuation Pause)';
  const startMs = 500 + id * 400;
  return (
    formatLines(startMs, [
      ['gc,start', pause],
      ['gc,task', 'Using 8 workers of 8 for evacuation'],
    ]) +
    formatLines(startMs + Math.ceil(pauseMs), [
      ['gc,phases', '  Pre Evacuate Collection Set: 0.16ms'],
      ['gc,phases', '  Merge Heap Roots: 0.07ms'],
      ['gc,phases', `  Evacuate Collection Set: ${(pauseMs - 0.7).toFixed(2)}ms`],
      ['gc,phases', '  Post Evacuate Collection Set: 0.37ms'],
      ['gc,phases', '  Other: 0.09ms'],
      ['gc,heap', 'Eden regions: 600->0(600)'],
      ['gc,heap', 'Survivor regions: 12->14(77)'],
      ['gc,heap', `Old regions: ${180 + (id % 40)}->${181 + (id % 40)}`],
      ['gc,heap', 'Humongous regions: 4->4'],
      [
        'gc,metaspace',
        'Metaspace: 83547K(84648K)->83547K(84648K) NonClass: 73160K(73700K)->73160K(73700K) Class: 10387K(10948K)->10387K(10948K)',
      ],
      ['gc', `${pause} ${796 + (id % 40)}M->${199 + (id % 40)}M(1024M) ${pauseMs.toFixed(3)}ms`],
      ['gc,cpu', 'User=0.04s Sys=0.00s Real=0.01s'],
    ])
  );
}

function formatGoCycle(index, requestLineCount) {
  const uptimeMs = 100 + index * 400;
  const stamp = new Date(START_MS + uptimeMs).toISOString();
  const requests = Array.from(
    { length: requestLineCount },
    (_, line) =>
      `time=${stamp} level=INFO msg=request method=GET path=/items/${index * 31 + line} status=200 took=${line}.4ms\n`,
  );
  const live = 90 + (index % 9);
  return `${requests.join('')}gc ${index + 1} @${(uptimeMs / 1000).toFixed(3)}s 2%: 0.0${31 + (index % 60)}+${12 + (index % 7)}+0.024 ms clock, 0.28+1.8/24/11+0.19 ms cpu, 175->181->${live} MB, 188 MB goal, 1 MB stacks, 0 MB globals, 8 P\n`;
}

function writeLog(path, bytes, formatCollection) {
  const fd = openSync(path, 'w');
  for (let first = 0, writtenBytes = 0; writtenBytes < bytes; first += COLLECTIONS_PER_WRITE) {
    const texts = Array.from({ length: COLLECTIONS_PER_WRITE }, (_, index) => formatCollection(first + index));
    writtenBytes += writeSync(fd, texts.join(''));
  }
  closeSync(fd);
}

export const writeG1Log = (path, bytes) => writeLog(path, bytes, formatG1Collection);
export const writeGctraceLog = (path, bytes) =>
  writeLog(path, bytes, (index) => formatGoCycle(index, REQUEST_LINES_PER_CYCLE));
export const writeSparseGctraceLog = (path, bytes) =>
  writeLog(path, bytes, (index) => formatGoCycle(index, SPARSE_REQUEST_LINES_PER_CYCLE));
