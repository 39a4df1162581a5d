import { defineLogFormat } from '../format';
import { LEGACY_JVM_LOG_LINE, UNIFIED_LOG_LINE } from '../linePatterns';
import { JvmLogParser } from './parser';

/** What `-Xlog:gc` writes, from JDK 9 on. The older layout is recognised so that it can be rejected by name. */
export const JVM_LOG_FORMAT = defineLogFormat(
  new RegExp(`${UNIFIED_LOG_LINE.source}|${LEGACY_JVM_LOG_LINE.source}`),
  (trace, phaseWriter) => new JvmLogParser(trace, phaseWriter),
);
