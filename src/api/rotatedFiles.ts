/** "gc.log" for gc.log, gc.log.3, gc.log.3.gz, gc.log.0.current and gc.log-20270108. */
export function getRotationBase(path: string): string {
  return path.replace(/(?:\.\d+|-\d{8,10})?(?:\.current)?(?:\.(?:gz|zst|lz4))?$/, '');
}

/** Whether the names are those of one log and its rotated files. */
export function isRotationSet(paths: string[]): boolean {
  return paths.length > 1 && new Set(paths.map(getRotationBase)).size === 1 && new Set(paths).size === paths.length;
}
