/** What the terms in the views mean. Keys are in lower case. */
const GLOSSARY: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'assist wait':
      'The goroutine allocated during a collection and owed marking work, but found none to do. It was parked until the background workers paid its debt.',
    'assist work':
      'The goroutine allocated during a collection, so it had to mark objects for the collector before it could go on.',
    'assist runnable': 'The goroutine was in the middle of a mark assist, and was waiting for its turn to run again.',
    'phase wait': 'The goroutine was starting a collection or ending its marking, and was blocked while it did so.',
    'cycle wait': 'The goroutine waited for a collection to end, as it does after a call to runtime.GC.',
    sweep: 'The goroutine had to free dead objects of the last collection before it could allocate.',
    'allocation stall': 'The thread could not allocate until the collector had freed memory.',
    'forced pause':
      'This allocation found no room, and set off a collection. Others may have made most of the garbage.',
    'waiting on gc': 'Has work to do, but is held until the collector lets it allocate.',
    'top allocator': 'One of the groups that allocated most, or paid most GC time.',
    'other allocators': 'All groups that have no color of their own.',
    'gc pause': 'The collector stopped the whole program.',
    'stop-the-world': 'The runtime stopped the whole program.',
    'other pause': 'The runtime stopped the whole program for something other than a collection.',
    'gc cycle': 'One collection, from start to end. The program keeps running, except in its pauses.',
    'gc worker': 'The collector’s own work, on a processor that the program could have used.',
    'idle gc worker': 'The collector’s own work, on a processor that had nothing else to run.',
    'gc phase': 'One step of a collection. Steps with the same name have the same shade.',
    'indirect gc': 'Waiting on a lock or channel for a goroutine that the collector was holding up.',
    'gc overlap': 'Time during which a collection was under way. It is exposure, not cost.',
    'mutator utilization': 'The share of the processors that the collector left to the program.',
    'heap goal': 'The heap size by which the collector aims to finish. GOGC and GOMEMLIMIT set it.',
    'heap limit': 'The size to which the heap can grow before it is collected or enlarged.',
    heap: 'Memory held by objects, dead ones included until they are collected.',
    running: 'On a processor, doing the program’s own work.',
    runnable: 'Ready to run, and waiting for a processor.',
    'system call': 'In the operating system, or in a call to C.',
    'locks and channels': 'Waiting for a lock, a channel or a condition.',
    'locks and parking': 'Waiting to enter a monitor, waiting on one, or parked, as on a java.util.concurrent lock.',
    'committed heap': 'The memory that the JVM has taken for its heap. It can grow up to -Xmx.',
    network: 'Waiting for a socket.',
    sleep: 'Waiting for a timer.',
    blocked: 'Waiting for another reason, or for one that the recording does not give.',
    region: 'A stretch of work that the program named.',
    log: 'A message that the program wrote into the recording.',
    'cpu sample': 'A stack that the CPU profiler caught running.',
    safepoint: 'The JVM stopped every Java thread, for a collection or for another operation.',
    extrootscan: 'Scanning references from outside the heap: thread stacks, class loaders and JNI handles.',
    threadroots: 'Scanning the stacks of Java threads. Many threads or deep stacks make it slow.',
    cldgroots: 'Scanning the references that class loaders hold.',
    mergers: 'Merging the remembered sets, which say where other regions point into the collected ones.',
    scanhr:
      'Scanning the parts of old regions that may point into the collected ones. Writes to old objects add to it.',
    objcopy: 'Copying live objects out of the collected regions. It grows with how much survives.',
    'tracing throughput': 'Bytes that the collector scanned in a second.',
    flat: 'Spent in this function or line itself.',
    cum: 'Spent in this function or line, and in all that it called.',
    p50: 'The median: half of them are this long or shorter.',
    p90: 'Only one in ten is longer than this.',
    p99: 'Only one in a hundred is longer than this.',
  }),
);

/** Jargon that is worth marking inside a sentence. Words such as "running" are not. */
const JARGON =
  /\b(assist (?:wait|work|runnable)|(?:phase|cycle) wait|allocation stall|indirect GC|GC overlap|mutator utilization|heap goal|tracing throughput|stop-the-world|safepoint|ExtRootScan|ThreadRoots|CLDGRoots|MergeRS|ScanHR|ObjCopy)s?\b/gi;

export function explainTerm(term: string): string | undefined {
  const key = term.toLowerCase();
  return GLOSSARY.get(key) ?? GLOSSARY.get(key.replace(/s$/, ''));
}

/** Cuts a sentence into pieces that join up to it, with a meaning on those that are jargon. */
export function markTerms(sentence: string): { text: string; meaning?: string }[] {
  const pieces: { text: string; meaning?: string }[] = [];
  let done = 0;
  for (const { 0: text, index } of sentence.matchAll(JARGON)) {
    pieces.push({ text: sentence.slice(done, index) }, { text, meaning: explainTerm(text) });
    done = index + text.length;
  }
  return [...pieces, { text: sentence.slice(done) }].filter(({ text }) => text !== '');
}
