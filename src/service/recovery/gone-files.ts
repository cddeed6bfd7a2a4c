import { normalize } from "node:path";
import { pathBelow } from "../../model/paths";
import { groupBy } from "../../model/collections";
import type { GoneFile } from "../../model/recovery/recovered";
import { compareText, present, timestampOf } from "../../model/text";
import { childOf, exists } from "../../repository/disk";
import type { Context } from "../context";

/** The files below a folder that sessions gave some text, in any checkout, and that it now lacks. The latest first. */
export function goneFiles({ index, places, catalog }: Context, folder: string): GoneFile[] {
  const { nameOf, realOf } = places.viewFrom(folder);
  const gone = places.recordedPathsOf(folder).filter(({ path }) => !exists(nameOf(path)));
  const writes = index.accesses.ofPaths(gone).filter(({ added, removed }) => added + removed > 0);
  catalog.load(writes.map(({ session }) => session));
  const visible = writes.filter(({ session }) => catalog.at(session));
  return [...groupBy(visible, ({ path }) => pathBelow(realOf(folder), nameOf(path)))]
    .flatMap(([relative, rows]) => {
      const timestamp = timestampOf(rows.at(-1)?.time);
      return relative ? present<GoneFile>({ path: normalize(childOf(folder, relative)), timestamp }) : [];
    })
    .sort((a, b) => compareText(b.timestamp ?? "", a.timestamp ?? ""));
}
