// Where the transcript of a copy belongs today. Its recorded path is only a hint: folders become links, and stores are
// carried to other homes. What lasts is its agent, its session and its name below the agent's folder.
import fs from "node:fs";
import path from "node:path";
import { readerNamed } from "../../agents/agents";
import { entryOf } from "../../model/collections";
import { isWindowsPath, pathBelow, slashed } from "../../model/paths";
import type { Manifest } from "../../store/manifest";
import { whereItWas } from "../../store/real-path";
import type { TranscriptFolder } from "../indexing/scan";

const isOfThisSystem = (recorded: string) => isWindowsPath(recorded) === (process.platform === "win32");

/** The names that lead from the transcript folder to the transcript. */
function relativeName({ folder, path: file, sessionId }: Manifest): string[] {
  const below = pathBelow(folder, file);
  if (below) return below.split("/");
  // It was reached through a link. Agents keep a session's files one folder down.
  const names = slashed(file).split("/");
  const own = names.findIndex((name) => name.includes(sessionId));
  return names.slice(own > 1 ? own - 1 : -2);
}

/** How many of their last names two folders share. A folder of dotfiles often drops the dot. */
function sharedEnding(one: string, other: string): number {
  const namesOf = (folder: string) => slashed(folder).toLowerCase().replaceAll("/.", "/").split("/").reverse();
  const others = namesOf(other);
  const names = namesOf(one);
  const differing = names.findIndex((name, at) => name !== others[at]);
  return differing < 0 ? names.length : differing;
}

/** Whether the store was elsewhere when this manifest was written. The first release's do not say. */
export const isFromAnotherStore = ({ archive }: Manifest, archiveFolder: string): boolean =>
  archive !== undefined && archive !== archiveFolder && whereItWas(archive) !== whereItWas(archiveFolder);

/** For one walk: it remembers where folders lead. */
export class Placement<Folder extends TranscriptFolder> {
  private readonly realPaths = new Map<string, string>();

  /** `folders`: those that this process searches, by their real paths. */
  constructor(
    private readonly folders: readonly Folder[],
    private readonly archiveFolder: string,
  ) {}

  /** Undefined if it belongs to a folder that this process does not search. */
  of(manifest: Manifest): { path: string; folder: Folder } | undefined {
    const inPlace = isOfThisSystem(manifest.path) ? this.inPlace(manifest) : undefined;
    if (inPlace) return inPlace;
    const folder = this.relinked(manifest) ?? (this.wasCarried(manifest) ? this.counterpart(manifest) : undefined);
    return folder && { path: path.join(folder.path, ...relativeName(manifest)), folder };
  }

  private real(folder: string): string {
    return entryOf(this.realPaths, folder, () => whereItWas(folder));
  }

  /** The recorded path still leads into a folder that is searched, perhaps through a new link. */
  private inPlace(manifest: Manifest) {
    const file = path.join(this.real(path.dirname(manifest.path)), path.basename(manifest.path));
    const folder =
      this.folders.find((one) => one.path === this.real(manifest.folder)) ??
      this.folders.find((one) => pathBelow(one.path, file) !== undefined);
    return folder && { path: file, folder };
  }

  /** The folder was given by way of a link, which now leads elsewhere. */
  private relinked({ givenFolder }: Manifest): Folder | undefined {
    if (givenFolder === undefined || !isOfThisSystem(givenFolder)) return undefined;
    return this.folders.find((one) => one.path === this.real(givenFolder));
  }

  /** If the folder is still there and the store has stayed, the copy is that of another home which shares the store. */
  private wasCarried(manifest: Manifest): boolean {
    const { folder } = manifest;
    return !isOfThisSystem(folder) || !fs.existsSync(folder) || isFromAnotherStore(manifest, this.archiveFolder);
  }

  /** The folder of the same agent, here, that is most like the recorded one. */
  private counterpart(manifest: Manifest): Folder | undefined {
    const reader = readerNamed(manifest.format);
    const { folder, givenFolder = folder, isAgentFolder } = manifest;
    if (isAgentFolder === false || !reader?.format.owns(relativeName(manifest).join("/"))) return undefined;
    const [best] = this.folders
      .filter(({ agent }) => agent === reader.agent)
      .map((candidate) => ({ candidate, shared: sharedEnding(candidate.path, givenFolder) }))
      .sort((a, b) => b.shared - a.shared);
    // An older manifest does not say whether its folder was the agent's own, so the name has to show it.
    return best && (isAgentFolder ?? best.shared > 0) ? best.candidate : undefined;
  }
}
