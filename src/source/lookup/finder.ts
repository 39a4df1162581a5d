import { resolve } from 'node:path';
import type { Frame } from '../../api/frame';
import { canDeclare } from '../declarations';
import { isJvmFrame } from '../symbols';
import { createLookup, filterExistingSources, hasSourceName, type Lookup, readText, type Workspace } from './files';
import { GoLookup } from './goLookup';
import { GoModules } from './goModules';
import { findJvmSource } from './jvmLookup';
import { applyMappings, type Mapping } from './mappings';
import { isLocalAbsolute, normalizePath } from './paths';

/** Finds the files of one trace's frames. Searches are lazy and memoized. */
export class SourceFinder {
  private readonly workspace: Workspace;
  private goModules?: Promise<GoModules>;

  constructor(
    workspace: Workspace,
    private readonly mappings: { configured: Mapping[]; learned: Mapping[] },
  ) {
    const searches = new Map<string, Promise<string[]>>();
    const findFiles = (glob: string): Promise<string[]> => {
      const search = searches.get(glob) ?? workspace.findFiles(glob);
      searches.set(glob, search);
      return search;
    };
    this.workspace = { ...workspace, findFiles };
  }

  async find(recorded: Frame): Promise<Lookup> {
    const frame = { ...recorded, file: normalizePath(recorded.file) };
    if (!hasSourceName(frame.file)) return { candidates: [], searched: [] };
    const [configured] = await filterExistingSources(applyMappings(this.mappings.configured, frame.file));
    if (configured) return createLookup([configured], []);

    // Many programs are built as /app/main.go, so these two must declare the function to end the search.
    const [learned] = await filterExistingSources(applyMappings(this.mappings.learned, frame.file));
    const [exact] = isLocalAbsolute(frame.file) ? await filterExistingSources([resolve(frame.file)]) : [];
    for (const path of [learned, exact].filter(Boolean)) {
      const text = await readText(path);
      if (text === undefined || canDeclare(text, frame)) return createLookup([path], []);
    }
    const lookup = await (isJvmFrame(frame) ? findJvmSource(frame, this.workspace) : this.findGoSource(frame));
    return { ...lookup, path: lookup.path ?? learned ?? (lookup.candidates.length === 0 ? exact : undefined) };
  }

  private async findGoSource(frame: Frame): Promise<Lookup> {
    this.goModules ??= GoModules.read(this.workspace);
    const [modules, directories] = await Promise.all([this.goModules, this.workspace.goDirectories()]);
    return new GoLookup(frame, this.workspace, modules, directories).find();
  }
}
