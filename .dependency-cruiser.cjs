// Imports point one way: formats -> model <- analysis <- runtimes <- engine <- client <- editor, cli, mcp, source.
const PURE = ['src/api/', 'src/text/'];

/** `from` may import itself, the pure modules and `allowed`, and nothing else of the project. */
const layer = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: `^(${from.join('|')})` },
  to: { path: '^(src|webview)/', pathNot: `^(${[...from, ...PURE, ...allowed].join('|')})` },
});

module.exports = {
  forbidden: [
    layer('pure', PURE, []),
    layer('model', ['src/model/'], []),
    layer('formats', ['src/formats/'], ['src/model/']),
    layer('analysis', ['src/analysis/'], ['src/model/']),
    layer('runtimes', ['src/runtimes/'], ['src/(model|analysis)/']),
    layer('engine', ['src/engine/'], ['src/(model|formats|analysis)/', 'src/runtimes/index\\.ts$']),
    layer('recording', ['src/recording/'], ['src/(model|formats)/']),
    layer('client', ['src/client/'], ['src/engine/client\\.ts$', 'src/recording/runDirectory\\.ts$']),
    layer('cli', ['src/cli/'], ['src/engine/(client|sameFile)\\.ts$', 'src/(client|recording)/', 'src/mcp/main\\.ts$']),
    layer('mcp', ['src/mcp/'], ['src/engine/client\\.ts$', 'src/client/']),
    // The MCP server only reads recordings.
    {
      name: 'mcp-no-process-or-network',
      severity: 'error',
      from: { path: '^src/(mcp|client|engine|formats)/' },
      to: { dependencyTypes: ['core'], path: '^(node:)?(child_process|net|tls|dgram|dns|https?|http2)(/|$)' },
    },
    {
      name: 'independent-runtimes',
      severity: 'error',
      from: { path: '^src/runtimes/([^/]+)/' },
      to: { path: '^src/runtimes/[^/]+/', pathNot: '^src/runtimes/$1/' },
    },
    { name: 'neutral-analysis', severity: 'error', from: { path: '^src/analysis/' }, to: { path: '^src/model/art' } },
    // The extension host's main thread reaches the engine by messages alone, and only sniffs a file's first bytes.
    layer(
      'editor',
      ['src/editor/'],
      ['src/client/', 'src/formats/(sniff|format)\\.ts$', 'src/recording/(?!traceCheck)'],
    ),
    layer('source-client', ['src/source/client/'], ['src/source/(?!server/)', 'src/editor/']),
    layer('source', ['src/source/(?!client/)'], []),
    layer('webview', ['webview/'], []),
    {
      name: 'vscode-api',
      severity: 'error',
      from: { pathNot: '^src/(extension\\.ts$|editor/|source/client/)' },
      to: { path: '^vscode$|@types/vscode/|vscode-languageclient' },
    },
    {
      name: 'no-node-in-the-browser',
      severity: 'error',
      from: { path: `^(${['webview/', ...PURE].join('|')})` },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
