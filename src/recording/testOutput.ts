import { parseBenchmarkResult } from '../text/benchmarkOutput';

const STATUS_LINE = /--- (PASS|FAIL|SKIP): (\S+)/;

/** Determines from the output of `go test -v` whether the test `name` ran. Its exit status is 0 even if it did not. */
export class TestOutputParser {
  private readonly skippedByName = new Map<string, boolean>();
  hasBenchmarkResult = false;

  constructor(private readonly name: string) {}

  addLine(line: string): void {
    if (parseBenchmarkResult(line)) this.hasBenchmarkResult = true;
    const [, status, name] = STATUS_LINE.exec(line) ?? [];
    // A skipped ancestor skips the test too.
    const isAncestorSkipped = status === 'SKIP' && this.name.startsWith(`${name}/`);
    if (isAncestorSkipped || `${name}/`.startsWith(`${this.name}/`)) this.skippedByName.set(name, status === 'SKIP');
  }

  getStatus(): 'ran' | 'skipped' | 'not-found' {
    if (this.hasBenchmarkResult) return 'ran';
    if (this.skippedByName.size === 0) return 'not-found';
    // A test passes even if all its subtests are skipped, so only the leaves count.
    const parents = new Set([...this.skippedByName.keys()].map((name) => name.slice(0, name.lastIndexOf('/') + 1)));
    const hasRunLeaf = [...this.skippedByName].some(([name, isSkipped]) => !isSkipped && !parents.has(`${name}/`));
    return hasRunLeaf ? 'ran' : 'skipped';
  }
}
