/** Which files are traces, by name and by content, and how the user picks one. */
import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { type QuickPickItem, type Uri, window, workspace } from 'vscode';
import { contributes } from '../../package.json';
import { HEAD_BYTES } from '../formats/format';
import { decodeHeadText, isBinaryRecording } from '../formats/sniff';
import { formatBytes } from '../text/units';

const NAME_GLOBS = contributes.customEditors[0].selector.map(({ filenamePattern }) => filenamePattern);
const NAME_PATTERN = new RegExp(`^(${NAME_GLOBS.join('|').replaceAll('.', '\\.').replaceAll('*', '.*')})$`, 'i');
/** Profiles open too, but a command that needs a trace has no use for one. */
const TRACE_GLOBS = NAME_GLOBS.filter((glob) => glob !== '*.pprof');
const MAX_LISTED = 200;

export function hasTraceName(uri: Uri): boolean {
  return NAME_PATTERN.test(basename(uri.path));
}

/** False for an empty or unreadable file too: the engine says what is wrong with those. */
export async function isPlainText(path: string): Promise<boolean> {
  try {
    if (!(await stat(path)).isFile()) return false;
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
    const head = buffer.subarray(0, bytesRead);
    return head.length > 0 && decodeHeadText(head) !== undefined && !isBinaryRecording(head);
  } catch {
    return false;
  }
}

export interface TraceFile extends QuickPickItem {
  uri: Uri;
}

/** Newest first. */
export async function findWorkspaceTraces(): Promise<TraceFile[]> {
  const uris = await workspace.findFiles(`**/{${TRACE_GLOBS.join(',')}}`, '**/node_modules/**', MAX_LISTED);
  const files = await Promise.all(
    uris.map(async (uri) => {
      const stats = await stat(uri.fsPath).catch(() => undefined);
      return stats && !(await isPlainText(uri.fsPath)) ? [{ uri, stats }] : [];
    }),
  );
  return files
    .flat()
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ uri, stats }) => ({
      uri,
      label: workspace.asRelativePath(uri),
      description: `${formatBytes(stats.size)} · ${stats.mtime.toLocaleString()}`,
    }));
}

export async function pickTrace(files: TraceFile[], title: string): Promise<Uri | undefined> {
  if (files.length > 0) {
    const browse = { label: '$(folder-opened) Browse…', alwaysShow: true, uri: undefined };
    const picked = await window.showQuickPick([...files, browse], { title, ignoreFocusOut: true });
    if (picked !== browse) return picked?.uri;
  }
  return (await window.showOpenDialog({ title }))?.[0];
}
