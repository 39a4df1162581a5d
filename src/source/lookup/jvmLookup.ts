/**
 * A JFR frame names a class, and no file. The file is the one that declares that class in that package, wherever it
 * lies, so no build tool's layout needs to be known.
 */
import { basename, join, posix } from 'node:path';
import type { Frame } from '../../api/frame';
import { stripCommentsAndLiterals } from '../declarations';
import { parseJvmSymbol } from '../symbols';
import {
  createGlob,
  createLookup,
  filterByText,
  filterExistingSources,
  type Lookup,
  selectHighestScoring,
  type Workspace,
} from './files';
import { splitPath } from './paths';

const EXTENSION_NAMES = ['java', 'kt', 'kts', 'scala', 'groovy'];
const EXTENSIONS = `{${EXTENSION_NAMES.join()}}`;
const SOURCE_ROOTS = ['.', 'src', 'src/main/java', 'src/main/kotlin'];
const TYPE_DECLARATION = /\b(?:class|interface|enum(?:\s+class)?|record|object|trait)\s+([\p{L}_$][\p{L}\p{N}_$]*)/gu;

function getFileStem(path: string): string {
  return basename(path).replace(/\.\w+$/, '');
}

function parsePackageName(code: string): string {
  return /^[ \t]*package[ \t]+([^\s;]+)/m.exec(code)?.[1] ?? '';
}

/** The top-level classes that a source file compiles to. */
export function listTopLevelClasses(path: string, text: string): string[] {
  const code = stripCommentsAndLiterals(text);
  let [depth, scanned] = [0, 0];
  const classes = [...code.matchAll(TYPE_DECLARATION)].flatMap(({ 1: name, index }) => {
    for (; scanned < index; scanned++) depth += Number(code[scanned] === '{') - Number(code[scanned] === '}');
    return depth === 0 ? [name] : [];
  });
  const stem = getFileStem(path);
  // A Java file with bare methods, and a script, become a class of the file's name.
  if (!path.endsWith('.kt')) return [...classes, stem];
  const facade = `${stem.charAt(0).toUpperCase()}${stem.slice(1)}Kt`;
  const jvmName = /^@file:\s*JvmName\("(\w+)"\)/m.exec(text)?.[1];
  return [...classes, ...(jvmName ? [jvmName, `${jvmName}__${facade}`] : [facade])];
}

/** Builds copy sources into their output directories. */
function isBuildOutput(path: string): boolean {
  const segments = splitPath(path);
  return segments
    .slice(segments.lastIndexOf('src') + 1)
    .some((name) => ['build', 'target', 'out', 'bin'].includes(name));
}

/** The usual locations only: a recording may be in a directory that is too large to search, such as the home. */
function listPathsBesideTrace(traceDirectory: string, packageName: string, stems: string[]): string[] {
  const roots = SOURCE_ROOTS.map((root) => join(traceDirectory, root));
  return [...roots.map((root) => join(root, ...packageName.split('.'))), traceDirectory].flatMap((directory) =>
    stems.flatMap((stem) => EXTENSION_NAMES.map((extension) => join(directory, `${stem}.${extension}`))),
  );
}

/** `frame.file` is normalized. */
export async function findJvmSource(frame: Frame, workspace: Workspace): Promise<Lookup> {
  const { packageName, topLevelClass } = parseJvmSymbol(frame.function);
  const recordedName = posix.basename(frame.file);
  const stem = getFileStem(recordedName).replace(/^.*__/, '').replace(/Kt$/, '');
  const stems = new Set([getFileStem(recordedName), stem, stem.charAt(0).toLowerCase() + stem.slice(1)]);
  const globs = [
    [...stems].map((name) => `**/${createGlob(name)}.${EXTENSIONS}`),
    // A class that shares another's file. Kotlin projects leave out the directories of the root package.
    [`**/${createGlob(packageName.split('.').at(-1) || '*')}/*.${EXTENSIONS}`, `*.${EXTENSIONS}`, '**/kotlin/*.kt'],
  ];
  const searched = [
    `the workspace and the recording's directory, for a file that declares ${topLevelClass} in ${packageName || 'the default package'}`,
  ];
  const searches = [
    ...globs.map((group) => async () => (await Promise.all(group.map((glob) => workspace.findFiles(glob)))).flat()),
    () => listPathsBesideTrace(workspace.traceDirectory, packageName, [...stems]),
  ];
  for (const search of searches) {
    const files = await filterExistingSources(await search());
    const matches = await filterByText(files, (text, path) => {
      if (basename(path) !== recordedName && !text.includes(stem) && !stems.has(getFileStem(path))) return false;
      if (parsePackageName(stripCommentsAndLiterals(text)) !== packageName) return false;
      return (
        listTopLevelClasses(path, text).includes(topLevelClass) ||
        (basename(path) === recordedName && stem !== topLevelClass)
      );
    });
    if (matches.length > 0)
      return createLookup(
        selectHighestScoring(matches, (path) => Number(!isBuildOutput(path))),
        searched,
      );
  }
  return { candidates: [], searched };
}
