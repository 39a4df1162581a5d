import { McpServer } from '@modelcontextprotocol/server';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { version } from '../../package.json';
import { toToolError } from './errors';
import type { RecordingCache } from './recordingCache';
import { createErrorResult, createResult, DATA_NOTICE, resultSchema } from './result';
import { ALLOCATIONS_TOOL } from './tools/allocations';
import { COMPARE_TOOL } from './tools/compare';
import { LATENCY_TOOL } from './tools/latency';
import { PROFILE_TOOL } from './tools/profile';
import { SUMMARY_TOOL } from './tools/summary';
import { TUNING_TOOL } from './tools/tuning';

const TOOLS = [SUMMARY_TOOL, PROFILE_TOOL, ALLOCATIONS_TOOL, LATENCY_TOOL, TUNING_TOOL, COMPARE_TOOL];

const INSTRUCTIONS = [
  'GC Lens finds what a program loses to the garbage collector, in Go execution traces, pprof profiles and gctrace logs, JFR files and JVM GC logs, and Android dumps and logs.',
  'Start with get_summary, whose findings name the cause, the line and the fix. After a change, record again and call compare_recordings.',
  'Times are nanoseconds, sizes are bytes, and shares are 0 to 1. null means that the file does not record a figure, not zero. A location is file:line as recorded at build time.',
  DATA_NOTICE,
].join(' ');

export function createServer(cache: RecordingCache): McpServer {
  const server = new McpServer({ name: 'gclens', title: 'GC Lens', version }, { instructions: INSTRUCTIONS });
  const annotations = { readOnlyHint: true, openWorldHint: false };
  for (const { name, run, ...declaration } of TOOLS) {
    server.registerTool(name, { ...declaration, outputSchema: resultSchema, annotations }, async (params, context) => {
      const cancellation = new CancellationTokenSource();
      context.mcpReq.signal.addEventListener('abort', () => cancellation.cancel());
      try {
        return createResult(await cache.runExclusive(cancellation.token, (access) => run(params, access)));
      } catch (error) {
        return createErrorResult(toToolError(error));
      }
    });
  }
  return server;
}
