import { defineLogFormat } from '../format';
import { GCTRACE_LINE } from '../linePatterns';
import { GctraceParser } from './parser';

/** What `GODEBUG=gctrace=1` prints, from Go 1.5 on. */
export const GCTRACE_FORMAT = defineLogFormat(GCTRACE_LINE, (trace) => new GctraceParser(trace));
