import type { Availability } from '../../model/capabilities';
import { parseDuration } from '../../text/units';
import { EVENTS } from './events';
import type { Types } from './metadata';

const DEFAULT_SAMPLE_NS = 20e6;

const COLLECTORS: [RegExp, string][] = [
  [/^G1/, 'G1'],
  [/^Z/, 'ZGC'],
  [/^Shenandoah/, 'Shenandoah'],
  [/^(Parallel|PS)/, 'Parallel'],
  [/^(ConcurrentMarkSweep|ParNew)/, 'CMS'],
  [/^(Serial|DefNew)/, 'Serial'],
];

/** What the JVM was, what it was told to record, and which events occurred. */
export class Settings {
  release?: string;
  collector?: string;
  /** Whether the JVM wrote the current chunk. Profilers such as async-profiler describe no GC events. */
  isJvmChunk = false;
  /** Of the current one of a file's joined recordings. */
  recordsCollections = false;
  private readonly values = new Map<string, string>();
  private readonly describedEvents = new Set<string>();
  private readonly observedEvents = new Set<string>();

  beginChunk(types: Types): void {
    const names = [...types.values()].map(({ name }) => name);
    for (const name of names) this.describedEvents.add(name);
    this.isJvmChunk = names.includes('GarbageCollection');
  }

  markObserved(eventName: string): void {
    this.observedEvents.add(eventName);
  }

  set(event: string, setting: string, value: string): void {
    if (event === 'GarbageCollection' && setting === 'enabled') this.recordsCollections ||= value === 'true';
    if (EVENTS.has(event) || event === 'ObjectCount') this.values.set(`${event}#${setting}`, value);
  }

  getValue(event: string, setting: string): string | undefined {
    return this.values.get(`${event}#${setting}`);
  }

  setVersion(version: string): void {
    this.release ??= /JRE \((?:1\.)?(\d+)/.exec(version)?.[1];
  }

  detectCollector(name: string): void {
    this.collector ??= COLLECTORS.find(([pattern]) => pattern.test(name))?.[1];
  }

  /** Whether the collector frees memory while the program runs, between two heap summaries. */
  get isConcurrentCollector(): boolean {
    return this.collector === 'ZGC' || this.collector === 'Shenandoah';
  }

  /** The JDK gives a period such as "20 ms"; async-profiler an interval in nanoseconds. */
  get sampleNs(): number {
    const period = parseDuration(this.getValue('ExecutionSample', 'period') ?? '');
    return period || Number(this.getValue('ExecutionSample', 'interval')) || DEFAULT_SAMPLE_NS;
  }

  isDescribed(event: string): boolean {
    return this.describedEvents.has(event);
  }

  isObserved(event: string): boolean {
    return this.observedEvents.has(event);
  }

  /** Without jdk.ActiveSetting events, only an occurrence shows that an event was enabled. */
  isRecorded(event: string): boolean {
    return this.isObserved(event) || this.getValue(event, 'enabled') === 'true';
  }

  getThresholdNs(event: string): number {
    return parseDuration(this.getValue(event, 'threshold') ?? '') ?? 0;
  }

  /** A rate such as "300/s", if the event has one. */
  getThrottle(event: string): string | undefined {
    const throttle = this.getValue(event, 'throttle');
    return throttle?.includes('/') ? throttle : undefined;
  }

  getAvailability(event: string): Availability {
    if (!this.isRecorded(event)) return 'absent';
    return this.getThresholdNs(event) > 0 || this.getThrottle(event) ? 'sampled' : 'complete';
  }
}
