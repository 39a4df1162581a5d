/** Without the import path, so that the part that differs is in view: "http.(*conn).serve". A word before it stays. */
export function formatShortFunction(name: string): string {
  return name.replace(/^([^\s/]+ )?[^\s[(]*\//, '$1');
}

/** A host name and directories, followed by a package and one of its members. */
const IMPORT_PATH = /(?<![\w./:@-])[a-z\d-]+(?:\.[a-z\d-]+)+\/(?:[\w.~%-]+\/)*(?=[\w%-]+\.[(\w])/g;

/** Removes the import path from each Go function that `text` names, unless it is of the standard library. */
export function removeImportPaths(text: string): string {
  return text.replace(IMPORT_PATH, '');
}
