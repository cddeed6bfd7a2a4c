// What transcripts recorded in a folder that is gone.
import { withoutAnyLineNumbers } from "../../agents/calls/line-numbers";
import type { SessionEvent } from "../../model/events";
import type { RecordedPath } from "../../model/indexed";
import { baseName, pathBelow, pathKey } from "../../model/paths";
import { childOf } from "../../repository/disk";
import type { PlacedPath, Placements, SessionStart } from "../../store/placements";
import { readEvents, type TextSources } from "../read-back";

const MOST_NAMES = 300;
const MOST_TEXTS = 4;

export interface RecordedFile {
  recorded: RecordedPath;
  /** Below the folder. */
  relative: string;
}

/** All of the file, what a read showed of it, or an edit's new side. */
function textOf(event: SessionEvent, path: string): string | undefined {
  if (event.kind !== "tool") return undefined;
  const change = event.files.find((touch) => pathKey(touch.path) === pathKey(path))?.change;
  if (change) return change.before ?? change.after ?? change.replacements?.map(({ newText }) => newText).join("\n");
  const showsOnlyThisFile = event.toolKind !== "search" && event.toolKind !== "shell" && event.files.length === 1;
  return showsOnlyThisFile && event.output ? withoutAnyLineNumbers(event.output) : undefined;
}

export class GoneFolder {
  private loadedStarts?: SessionStart[];
  private loadedPaths?: PlacedPath[];
  private sample?: RecordedFile[];

  /** `path` is real. `other` gives another folder of the same origin. */
  constructor(
    private readonly sources: TextSources & { placements: Placements },
    readonly origin: number,
    readonly path: string,
    readonly other: (path: string) => GoneFolder,
  ) {}

  /** Changes when transcripts say something new of it. */
  stamp(): string {
    return [this.starts().length, this.paths().length].join();
  }

  /** Of the sessions that started in it or below it. */
  starts(): SessionStart[] {
    return (this.loadedStarts ??= this.sources.placements.startsUnder(this.origin, this.path));
  }

  startsHere(): SessionStart[] {
    return this.starts().filter(({ folder }) => pathKey(folder) === pathKey(this.path));
  }

  /** The files recorded below it; of very many, an even sample. */
  files(): RecordedFile[] {
    const step = Math.ceil(this.paths().length / MOST_NAMES);
    return (this.sample ??= this.paths()
      .filter((_, at) => at % step === 0)
      .map((recorded) => {
        const relative = pathBelow(this.path, childOf(recorded.realFolder, baseName(recorded.path))) ?? "";
        return { recorded, relative };
      }));
  }

  /** Some recorded texts of a file, the latest writes first. They are read back from transcripts, which is slow. */
  textsOf({ recorded }: RecordedFile): string[] {
    const { index } = this.sources;
    const done = index.accesses
      .ofPaths([recorded])
      .filter(({ write, outcome }) => outcome === "ok" || (write && outcome === "unknown"));
    const latestWritesFirst = done.reverse().sort((a, b) => Number(b.write) - Number(a.write));
    const rows = latestWritesFirst.slice(0, MOST_TEXTS).map(({ event }) => event);
    return [...readEvents(this.sources, rows).values()].flatMap((event) => textOf(event, recorded.path) ?? []);
  }

  private paths(): PlacedPath[] {
    return (this.loadedPaths ??= this.sources.placements.pathsUnder(this.origin, this.path));
  }
}
