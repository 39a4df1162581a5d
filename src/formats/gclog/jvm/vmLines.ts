/** The lines that belong to no collection: startup, exit, stalls, safepoints and Shenandoah's triggers. */
import type { StringTable } from '../../../model/strings';
import { NONE } from '../../../model/table';
import type { GcConfig } from '../../../model/trace';
import { copyString } from '../../text';
import { TextCursor } from '../cursor';
import type { Segment } from '../runs';
import type { LogTables } from '../tables';
import type { CollectionTracker, SourceState } from './collections';
import { readSize } from './figures';
import { Lane, type LaneCache } from './lanes';

/** Where one of those lines may begin. The program's own output is searched too, so `parse` matches each in full. */
export const VM_LINE_START =
  /Using [A-Z]|Version: \d|CPUs: \d|Heap(?: [RrMa]|[\r\n"\\])|Max Capacity: |Parallel Workers: |(?:All|Rel)ocation Stall \(|Safepoint \\?"|Entering safepoint |Total time for which |Trigger[: ]/g;

const COLLECTOR_NAMES = new Map([
  ['The Z Garbage Collector', 'ZGC'],
  ['Concurrent Mark Sweep', 'CMS'],
]);
const COLLECTOR =
  /^Using (G1|Parallel|Serial|Shenandoah|Epsilon|The Z Garbage Collector|Concurrent Mark Sweep)\s*(?:$|["\\])/;
const VERSION = /^Version: (\d+)\S* \((?:release|fastdebug|slowdebug)\)/;
const SETTINGS: [RegExp, Exclude<keyof GcConfig, 'collector'>][] = [
  [/^CPUs: \d+ total, (\d+) available/, 'cpuCount'],
  [/^Parallel Workers: (\d+)/, 'gcThreadCount'],
  [/^Heap [Rr]egion [Ss]ize: (\d+[KMG])/, 'regionBytes'],
  [/^(?:Heap )?Max Capacity: (\d+[KMGT])/, 'maxHeapBytes'],
  [/^Heap address: \w+, size: (\d+ M)B/, 'maxHeapBytes'],
];
const EXIT = /^Heap\s*(?:$|["\\])/;
const STALL = /^(Allocation|Relocation) Stall \((.*)\) (\d+[.,]\d+)ms/;
const SAFEPOINT = /^Safepoint \\?"(\w+)\\?", .*?Reaching safepoint: (\d+) ns, .*Total: (\d+) ns/;
const OLDER_SAFEPOINT_NAME = /^Entering safepoint region: (\w+)/;
const OLDER_SAFEPOINT =
  /^Total time for which application threads were stopped: (\d+[.,]\d+) seconds, Stopping threads took: (\d+[.,]\d+)/;
/** Their stops are the GC pauses, which have lines of their own. */
const GC_OPERATION = /^(?:G1|[XZ][A-Z]|Shenandoah|Parallel|Serial|GenCollect|CGC_|CMS_|CollectForMetadata)/;
const TRIGGER = /^Trigger(?: \(\w+\))?: (?:.*GC request \((.{1,60})\)|(Handle Allocation Failure))?/;

function parseDecimal(text: string): number {
  return Number(text.replace(',', '.'));
}

function parseSetting(text: string): number {
  const cursor = new TextCursor();
  cursor.setText(text.replace(' ', ''));
  return readSize(cursor) || Number(text);
}

export class VmLineParser {
  constructor(
    private readonly strings: StringTable,
    private readonly tables: LogTables,
    private readonly tracker: CollectionTracker,
    private readonly lanes: LaneCache,
  ) {}

  /** `message` is the line without its decorators, which the tracker's `DecoratorReader` has been given. */
  parse(source: SourceState, message: string): void {
    const safepoint = SAFEPOINT.exec(message);
    const olderSafepoint = safepoint ? null : OLDER_SAFEPOINT.exec(message);
    if (safepoint) {
      this.addSafepoint(source, safepoint[1], Number(safepoint[2]), Number(safepoint[3]));
    } else if (olderSafepoint) {
      const [totalNs, reachNs] = olderSafepoint.slice(1).map((seconds) => Math.round(parseDecimal(seconds) * 1e9));
      this.addSafepoint(source, source.safepointName, reachNs, totalNs);
      source.safepointName = '';
    } else if (EXIT.test(message)) {
      if (source.segment) this.tracker.locateLine(source, 0, false);
    } else if (!this.parseStall(source, message) && !this.parseTrigger(source, message)) {
      source.safepointName = OLDER_SAFEPOINT_NAME.exec(message)?.[1] ?? source.safepointName;
      this.parseStartup(source, message);
    }
  }

  private intern(text: string): number {
    return this.strings.find(text) ?? this.strings.intern(copyString(text));
  }

  private parseStall(source: SourceState, message: string): boolean {
    const match = STALL.exec(message);
    if (!match) return false;
    const durationNs = Math.round(parseDecimal(match[3]) * 1e6);
    const segment = this.tracker.locateLine(source, durationNs, false);
    const { timeNs } = this.tracker;
    const reason = this.intern(`${match[1].toLowerCase()} stall`);
    this.tables.stalls.add(segment.index, timeNs - durationNs, timeNs, reason, NONE, this.intern(match[2]));
    segment.config.collector ??= 'ZGC';
    return true;
  }

  /** The causes are named as Flight Recorder names them. */
  private parseTrigger(source: SourceState, message: string): boolean {
    const match = TRIGGER.exec(message);
    if (match && source.segment?.config.collector === 'Shenandoah')
      source.pendingCause = this.intern(match[1] ?? (match[2] ? 'Allocation Failure' : 'Concurrent GC'));
    return match !== null;
  }

  private addSafepoint(source: SourceState, operation: string, reachNs: number, totalNs: number): void {
    const { pauses, phases } = this.tables;
    // Without timestamps, the clock has already advanced over a GC pause.
    const segment = this.tracker.locateLine(source, source.isTimed ? totalNs : 0, false);
    if (!source.isTimed) return;
    const startNs = source.schedulePhase(Lane.Safepoint, this.tracker.timeNs - totalNs, totalNs);
    segment.extendRange(startNs, startNs + totalNs);
    const name = this.intern(operation || 'Safepoint');
    const lane = this.lanes.getIndex(Lane.Safepoint);
    phases.add(segment.index, startNs, startNs + totalNs, name, NONE, lane);
    phases.add(
      segment.index,
      startNs,
      startNs + Math.min(reachNs, totalNs),
      this.intern('Reaching safepoint'),
      NONE,
      lane,
    );
    if (!operation || GC_OPERATION.test(operation) || startNs + totalNs / 2 < segment.lastPauseEndNs) return;
    const pauseStartNs = segment.schedulePause(startNs, totalNs);
    pauses.add(segment.index, pauseStartNs, pauseStartNs + totalNs, name, NONE, 0);
  }

  private parseStartup(source: SourceState, message: string): void {
    const collector = COLLECTOR.exec(message)?.[1];
    if (collector)
      this.locateStartup(source).config.collector = COLLECTOR_NAMES.get(collector) ?? copyString(collector);
    const version = VERSION.exec(message)?.[1];
    if (version) this.locateStartup(source).version = version;
    for (const [pattern, name] of SETTINGS) {
      const value = pattern.exec(message)?.[1];
      if (value) this.locateStartup(source).config[name] = parseSetting(value);
    }
  }

  private locateStartup(source: SourceState): Segment {
    const previous = source.segment;
    const isRestart = previous !== undefined && (previous.collectionCount > 0 || !previous.isProcessStart);
    const segment = this.tracker.locateLine(source, 0, isRestart);
    segment.isProcessStart = true;
    return segment;
  }
}
