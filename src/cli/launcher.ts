#!/usr/bin/env node
// Node's compile cache covers only modules that are loaded after it is enabled, so the program is a separate bundle.
import { createRequire, enableCompileCache } from 'node:module';

// The MCP server writes no file, and starts only once.
if (process.argv[2] !== 'mcp') enableCompileCache();
createRequire(__filename)('./cli-main.js');
