/** One result line of `go test -bench`. */
export interface BenchmarkResult {
  name: string;
  iterations: number;
  nsPerOp?: number;
  /** With `-benchmem` only, as is `allocsPerOp`. */
  bytesPerOp?: number;
  allocsPerOp?: number;
}

/** The name is missing from the line if the benchmark printed something after it. */
const RESULT_LINE = /^(?:Benchmark\S*)?\s+(\d+)\s+([\d.]+ ns\/op.*)/;

export function parseBenchmarkResult(line: string): Omit<BenchmarkResult, 'name'> | undefined {
  const [, iterations, measurements] = RESULT_LINE.exec(line) ?? [];
  if (!measurements || Number(iterations) === 0) return undefined;
  const values = new Map([...measurements.matchAll(/([\d.]+) (\S+)/g)].map(([, value, unit]) => [unit, Number(value)]));
  return {
    iterations: Number(iterations),
    nsPerOp: values.get('ns/op'),
    bytesPerOp: values.get('B/op'),
    allocsPerOp: values.get('allocs/op'),
  };
}

/** The results in order. Names lose their `-GOMAXPROCS` suffix if all have the same one. */
export function parseBenchmarkOutput(text: string): BenchmarkResult[] {
  const results: BenchmarkResult[] = [];
  let name = '';
  for (const line of text.split('\n')) {
    name = /^Benchmark\S*/.exec(line)?.[0] ?? name;
    const result = parseBenchmarkResult(line);
    if (result) results.push({ ...result, name });
  }
  const suffixes = new Set(results.map((result) => /-\d+$/.exec(result.name)?.[0]));
  return suffixes.size > 1 ? results : results.map((result) => ({ ...result, name: result.name.replace(/-\d+$/, '') }));
}
