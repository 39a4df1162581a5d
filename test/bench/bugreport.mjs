// A synthetic bugreport: by size about 30% log, 10% dumps of processes, and 60% dumpsys.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';

const DUMP = readFileSync(new URL('../fixtures/art/anr-android14.txt', import.meta.url), 'utf8');
const PROCESSES = 200;
const LINES_PER_GC = 400;
const BATCH_LINES = 2000;

const getPid = (index) => 2000 + (index % PROCESSES) * 37;

function formatLogLine(index) {
  const stamp = new Date(Date.UTC(2025, 2, 4, 6) + index * 25).toISOString().slice(5, 23).replace('T', ' ');
  const process = Math.floor(index / LINES_PER_GC) % PROCESSES;
  const prefix = `${stamp} 10123 ${getPid(process)} ${getPid(process) + 9} I`;
  if (index % LINES_PER_GC === 0) {
    return `${prefix} app${process}: Background concurrent copying GC freed ${index}(${10 + (index % 23)}MB) AllocSpace objects, 4(80KB) LOS objects, 49% free, 24MB/48MB, paused 134us,20us total ${101 + (index % 89)}.300ms`;
  }
  if (index % (LINES_PER_GC * 5) === 1)
    return `${prefix} app${process}: WaitForGcToComplete blocked Alloc on Background for 12.500ms`;
  const messages = [
    `ActivityManager: Start proc ${index}:com.example.app${process}/u0a123 for service {com.example/.SyncService}`,
    `WifiService: Waiting for scan results, uid=${index % 9973} network="Café 5 GHz"`,
    `WindowManager: Relayout Window{${index.toString(16)} u0 StatusBar}: viewVisibility=0 req=1080x2400`,
  ];
  return `${prefix} ${messages[index % 50 === 7 ? 1 : (index % 2) * 2]}`;
}

function formatDumpsysLine(index) {
  const lines = [
    `  Package [com.example.app${index % PROCESSES}] (${index.toString(16)}):`,
    `      android.permission.ACCESS_NETWORK_STATE: granted=true, flags=[ GRANTED_BY_DEFAULT|USER_SENSITIVE ]`,
    `    Dalvik Heap    ${index % 65536}     4096        0       12    20480    10240    10240`,
    `    +${index % 60}m${index % 997}ms (2) 087 +wake_lock=u0a${index % 300}:"*job*/com.example/.UploadJob" -running`,
    `    mBounds=Rect(0, 0 - 1080, 2400) mWindowingMode=fullscreen mActivityType=standard seq=${index}`,
  ];
  return index % 2000 === 0 ? `${'-'.repeat(79)}\nDUMP OF SERVICE service${index}:` : lines[index % lines.length];
}

const IDLE_THREADS = Array.from(
  { length: 60 },
  (_, thread) =>
    `"pool-${thread}" prio=5 tid=${20 + thread} Waiting\n  | group="main" sCount=1 ucsCount=0 flags=1\n${'  at java.util.concurrent.ThreadPoolExecutor.getTask(ThreadPoolExecutor.java:1071)\n'.repeat(18)}\n`,
).join('');

function formatDump(index) {
  return DUMP.replaceAll('4711', String(getPid(index)))
    .replaceAll('Cmd line: com.example.shop', `Cmd line: com.example.app${index % PROCESSES}`)
    .replace('Heap: ', `${IDLE_THREADS}Heap: `);
}

export function writeBugreport(path, bytes) {
  const fd = openSync(path, 'w');
  let written = writeSync(fd, `${'='.repeat(56)}\n== dumpstate: 2025-03-04 10:16:00\n${'='.repeat(56)}\n`);
  const writeSection = (title, untilFraction, batchLines, lineAt) => {
    written += writeSync(fd, `------ ${title} ------\n`);
    for (let index = 0; written < untilFraction * bytes; index += batchLines) {
      written += writeSync(fd, `${Array.from({ length: batchLines }, (_, at) => lineAt(index + at)).join('\n')}\n`);
    }
  };
  writeSection('SYSTEM LOG (logcat -v threadtime -v printable -v uid -d *:v)', 0.3, BATCH_LINES, formatLogLine);
  writeSection('VM TRACES JUST NOW', 0.4, 1, formatDump);
  writeSection('DUMPSYS (/system/bin/dumpsys)', 1, BATCH_LINES, formatDumpsysLine);
  closeSync(fd);
}
