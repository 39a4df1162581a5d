/** Input past these is rejected or truncated, with a message. docs/formats.md lists them. */
export const LIMITS = {
  decompressedBytes: 64 * 2 ** 30,
  /** How many times larger than its archive a file may be, once past 256 MiB. Recordings reach about 50. */
  compressionRatio: 300,
  compressionDepth: 4,
  /** A JFR chunk is read whole. The JVM's are 12 MB. */
  chunkBytes: 2 ** 30,
  stringBytes: 2 ** 20,
  stackDepth: 4096,
  threads: 100_000,
  /** `SpanTable` keeps a P in 12 bits. */
  procs: 4095,
  /** The processes in one GC log, and its sequences of consecutive lines. */
  logRuns: 10_000,
  logSegments: 1_000_000,
  /** Beyond this, a double no longer holds sums of nanoseconds exactly: 52 days. */
  durationNs: 2 ** 52,
} as const;
