import type { TimeRange } from '../../api/selection';

/** What a runtime's test harness did in a recording. */
export interface TestRuns {
  /** The recording covers a test run from its start to its end. */
  isTest: boolean;
  /** The timed range of each benchmark result, in order. Undefined if no benchmark ran; empty if they are incomplete. */
  benchmarkRanges?: TimeRange[];
}
