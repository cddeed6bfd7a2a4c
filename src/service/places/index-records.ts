import type { SessionEvent } from "../../model/events";
import { pathKey } from "../../model/paths";
import { withoutLineNumbers } from "../../model/search/searchable";
import type { IndexStore } from "../../store/index-store";
import { readEvents } from "../read-back";
import type { Records, SessionOrigin } from "./records";

function textOf(event: SessionEvent, path: string): string | undefined {
  if (event.kind !== "tool") return undefined;
  const change = event.files.find((touch) => pathKey(touch.path) === pathKey(path))?.change;
  if (change) return change.before ?? change.after ?? change.replacements?.map(({ newText }) => newText).join("\n");
  const showsOnlyThisFile = event.toolKind !== "search" && event.toolKind !== "shell" && event.files.length === 1;
  return showsOnlyThisFile && event.output ? withoutLineNumbers(event.output) : undefined;
}

/** What `Places` needs to know, from the index. */
export function indexRecords(index: IndexStore, origins: () => readonly SessionOrigin[]): Records {
  return {
    origins,
    pathsNamed: (name) => index.accesses.pathsNamed(name),
    pathsUnder: (folder) => index.accesses.pathsUnder(folder),
    writersUnder: (folder) => index.accesses.writersUnder(folder),
    recordedTexts(path, most) {
      const done = index.accesses
        .ofPaths([path])
        .filter(({ write, outcome }) => outcome === "ok" || (write && outcome === "unknown"));
      const latestWritesFirst = done.reverse().sort((a, b) => Number(b.write) - Number(a.write));
      const events = readEvents(
        index,
        latestWritesFirst.slice(0, most).map(({ event }) => event),
      );
      return [...events.values()].flatMap((event) => textOf(event, path.path) ?? []);
    },
    cached: (key) => index.cached(key),
    cache(key, value) {
      index.cache(key, value);
    },
  };
}
