import type { Frame } from '../api/frame';

export function getBaseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** "main.go:99". */
export function formatFileAndLine({ file, line }: Frame): string {
  return line > 0 ? `${getBaseName(file)}:${line}` : getBaseName(file);
}

/** "/src/shop/main.go:99": the path as recorded. */
export function formatFullLocation({ file, line }: Frame): string {
  return line > 0 ? `${file}:${line}` : file;
}

/** "main.renderPage (main.go:99)". */
export function formatFrame(frame: Frame): string {
  return frame.file ? `${frame.function} (${formatFileAndLine(frame)})` : frame.function;
}
