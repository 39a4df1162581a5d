// The queries that a user can run on an open recording.
const FULL_SELECTION = { hideTracer: true };
const PAGE_ROWS = 50;
const REPEAT_COUNT = 20;
const LAYOUT = { by: 'proc', filter: '', toggled: [], pinned: [], hideTracer: true };

class QueryClient {
  constructor(peer, info) {
    this.peer = peer;
    this.range = info.range;
  }

  fetchRows(table, queryOptions = {}, offset = 0) {
    return this.peer.sendRequest('rows', {
      selection: FULL_SELECTION,
      query: { table, ...queryOptions },
      offset,
      limit: PAGE_ROWS,
    });
  }

  /** With the first rows of each of its tables. */
  async fetchPage(name, args, selection = FULL_SELECTION) {
    const { sections } = await this.peer.sendRequest('page', { selection, page: { name, args } });
    for (const { table } of sections.filter(({ type }) => type === 'table')) {
      await this.peer.sendRequest('rows', { selection, query: { table }, offset: 0, limit: PAGE_ROWS });
    }
    return sections;
  }

  /** With its table, as the Profile tab shows it. */
  async fetchProfile(selectionOverrides, kind = 'gc') {
    const [selection, args] = [
      { ...FULL_SELECTION, ...selectionOverrides },
      { kind, granularity: 'function' },
    ];
    const profile = await this.peer.sendRequest('profile', { selection, query: args });
    await this.peer.sendRequest('rows', {
      selection,
      query: { table: { name: 'profile', args } },
      offset: 0,
      limit: PAGE_ROWS,
    });
    return profile;
  }

  /** The first screenful of lanes. */
  async fetchViewport(layout) {
    const { rows } = await this.peer.sendRequest('lanes', { layout: { ...LAYOUT, ...layout }, offset: 0, limit: 30 });
    return this.peer.sendRequest('viewport', { range: this.range, buckets: 1000, lanes: rows.map(({ id }) => id) });
  }

  /** The name in the first row of a table, by this column. */
  async findTopName(table, column) {
    return (await this.fetchRows(table, { sort: { column, descending: true } })).rows[0]?.link.page.args.name;
  }

  getSubrange(from, to) {
    return { fromNs: Math.round(this.range.toNs * from), toNs: Math.round(this.range.toNs * to) };
  }

  /** From nearly all of the recording down to a tenth of it. */
  listSubranges() {
    return Array.from({ length: REPEAT_COUNT }, (_, step) => this.getSubrange(step / 41, 1 - (step + 1) / 46));
  }
}

/** A tab's first use, and then the tab as each new range is selected. */
function* generateTabQueries(client, name, title) {
  yield [title, () => client.fetchPage(name)];
  for (const range of client.listSubranges())
    yield [`${title} of a range`, () => client.fetchPage(name, {}, { ...FULL_SELECTION, range }), name];
}

function listOptionLinks(sections) {
  const choices = sections.flatMap((section) => (section.type === 'choice' ? section : (section.controls ?? [])));
  return choices.flatMap(({ options }) => options.filter(({ chosen }) => !chosen).map(({ link }) => link.page));
}

async function* generateAllocationQueries(client) {
  yield* generateTabQueries(client, 'allocations', 'Allocations tab');
  for (const { name, args } of listOptionLinks(await client.fetchPage('allocations')))
    yield [`Allocations by ${args.by}`, () => client.fetchPage(name, args)];
}

async function* generateTuningQueries(client) {
  yield* generateTabQueries(client, 'tuning', 'Tuning tab');
  for (const { name, args } of listOptionLinks(await client.fetchPage('tuning')))
    yield ['A tuning control', () => client.fetchPage(name, args), 'control'];
}

/** The baseline is the recording itself, which is as large as a real one. */
async function* generateCompareQueries(client) {
  const { peer } = client;
  yield [
    'Compare tab',
    async () => {
      const before = [await peer.sendRequest('snapshot', { name: 'before' })];
      await peer.sendRequest('compareWith', { baseline: { before } });
      await client.fetchPage('compare');
    },
  ];
  for (const { name, args } of [...listOptionLinks(await client.fetchPage('compare')), { name: 'compare' }])
    yield ['Compare tab on another basis', () => client.fetchPage(name, args), 'compare'];
}

async function* generateWorkerQueries(client) {
  yield* generateTabQueries(client, 'workers', 'GC workers tab');
  for (let step = 0; step < REPEAT_COUNT; step++)
    yield ['One pause', () => client.fetchPage('pause', { row: 50 * step }), 'pause'];
}

async function* generateProfileQueries(client, fileName) {
  const requestHints = (selection) => client.peer.sendRequest('fileCosts', { selection, fileName });
  yield ['Hints for a file', () => requestHints(FULL_SELECTION), 'hints'];
  for (let step = 0; step < REPEAT_COUNT; step++) {
    const range = client.getSubrange(step / 41, 1 - step / 43);
    yield ['Profile of a range', () => client.fetchProfile({ range }, step % 2 ? 'block' : 'gc'), 'range'];
    yield ['Hints for a range', () => requestHints({ ...FULL_SELECTION, range }), 'hints'];
  }
  const { frame } = (await client.fetchProfile({}, 'block')).ownLines[0] ?? {};
  if (frame) yield ['Single waits of a line', () => client.fetchPage('waits', { kind: 'block', ...frame })];
}

async function* generateGoroutineQueries(client) {
  const [groups, tracks] = [{ name: 'groups' }, { name: 'tracks' }];
  yield ['Goroutines tab', () => client.fetchPage('tracks')];
  for (const column of ['id', 'totalNs', 'runningNs', 'blockedNs', 'assistWaitNs', 'gcOverlapNs']) {
    const sort = { column, descending: true };
    yield [`Goroutines sorted by ${column}`, () => client.fetchRows(tracks, { sort }), 'page'];
    const { rowCount } = await client.fetchRows(tracks, { sort });
    for (const fraction of [0.001, 0.1, 0.5, 0.9]) {
      yield ['Another sorted page', () => client.fetchRows(tracks, { sort }, Math.floor(rowCount * fraction)), 'page'];
    }
  }
  yield ['Goroutines filtered', () => client.fetchRows(tracks, { filter: '77' })];
  const [largest, busiest] = [
    await client.findTopName(groups, 'count'),
    await client.findTopName(groups, 'runnableNs'),
  ];
  yield ['A group of goroutines', () => client.fetchPage('group', { name: largest })];
  yield ['Profile of a group', () => client.fetchProfile({ scope: { kind: 'group', name: largest, title: '' } })];
  yield ['Why was a group slow?', () => client.fetchPage('latency', { kind: 'group', name: largest })];
  const { link } = (
    await client.fetchRows(tracks, { sort: { column: 'runningNs', descending: true }, filter: busiest })
  ).rows[0];
  yield ['One goroutine', () => client.fetchPage('track', link.page.args)];
  const lane = `track:${link.page.args.row}:0`;
  yield [
    'Lanes of goroutines',
    async () => {
      const { layout, row } = await client.peer.sendRequest('locateLane', { layout: LAYOUT, lane });
      const { rows } = await client.peer.sendRequest('lanes', { layout, offset: row, limit: 30 });
      await client.peer.sendRequest('viewport', {
        range: client.range,
        buckets: 1000,
        lanes: rows.map(({ id }) => id),
      });
    },
  ];
  yield ['Lanes by thread', () => client.fetchViewport({ by: 'thread' })];
  yield ['Lanes filtered', () => client.fetchViewport({ filter: '77' })];
  yield [
    'Search with no match',
    () => client.peer.sendRequest('search', { text: 'no such text', fromNs: 0, backward: false }),
  ];
}

async function* generateTaskQueries(client) {
  yield ['Tasks tab', () => client.fetchPage('tasks')];
  for (const noun of ['task', 'region']) {
    const kind = `${noun}Type`;
    const name = await client.findTopName({ name: 'types', args: { kind } }, 'total');
    if (name === undefined) continue;
    yield [`Why was a ${noun} slow?`, () => client.fetchPage('latency', { kind, name })];
    yield [`Profile of a ${noun} type`, () => client.fetchProfile({ scope: { kind, name, title: '' } })];
    yield [`One ${noun}`, () => client.fetchPage(noun, { row: 100 })];
  }
}

/** Yields a name, the action to time, and the kind of query if it has a target of its own. */
export async function* generateQueries(peer, info, sourceFile) {
  const client = new QueryClient(peer, info);
  const hasTab = (name) => info.tabs.some(({ page }) => page.name === name);
  yield* generateTabQueries(client, 'findings', 'Findings');
  if (hasTab('tracks')) yield* generateProfileQueries(client, sourceFile);
  yield* generateTabQueries(client, 'gc', 'GC tab');
  if (hasTab('allocations')) yield* generateAllocationQueries(client);
  if (hasTab('tuning')) yield* generateTuningQueries(client);
  if (hasTab('workers')) yield* generateWorkerQueries(client);
  if (hasTab('latency')) yield* generateGoroutineQueries(client);
  if (hasTab('tasks')) yield* generateTaskQueries(client);
  yield* generateCompareQueries(client);
}
