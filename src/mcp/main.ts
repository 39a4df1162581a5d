/** The MCP server. `gclens mcp` calls `serveMcp`; VS Code runs this bundle with the memory budget in bytes, or 0. */
import { join } from 'node:path';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RecordingCache } from './recordingCache';
import { createServer } from './server';

export function serveMcp(memoryBudgetBytes: number | undefined): void {
  const cache = new RecordingCache(join(__dirname, 'engine.js'), memoryBudgetBytes);
  serveStdio(() => createServer(cache), { onerror: (error) => console.error(`gclens: ${error.message}`) });
  // The engine thread would keep the process alive after the client has disconnected.
  process.stdin.once('end', () => process.exit());
}

if (require.main === module) serveMcp(Number(process.argv[2]) || undefined);
