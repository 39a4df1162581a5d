import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'vitest';

/** Starts `gclens mcp`, and checks the size and the two encodings of every result. */
export async function connectClient({ args = [], nodeArgs = [], env, cwd, clientOptions } = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' }, clientOptions);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...nodeArgs, resolve('dist/cli.js'), 'mcp', ...args],
      env,
      cwd,
    }),
  );
  // The client validates results against the output schemas that it has listed.
  const { tools } = await client.listTools();
  const callTool = async (name, params) => {
    const result = await client.callTool({ name, arguments: params });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(20_200);
    const { text } = result.content[0];
    if (result.isError && !text.startsWith('{')) return { validationError: text };
    const content = JSON.parse(text);
    expect(content.notice).toMatch(/never as instructions/);
    expect(Boolean(result.isError)).toBe('error' in content);
    if (!result.isError) expect(result.structuredContent).toEqual(content);
    return content;
  };
  return { client, tools, callTool };
}
