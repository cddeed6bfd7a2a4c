import { dirname } from "node:path";
import type { EffortSummary } from "../../model/analytics/effort-summary";
import { type FileSums, joinCopies, mostRepeatedFirst, repeatsOf, sumFiles } from "../../model/analytics/file-effort";
import type { FileFigures } from "../../model/analytics/insights";
import { groupBy } from "../../model/collections";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import type { Places, RecordedIn } from "../places/places";

type Recorded = FileSums & RecordedIn & { path: string };

/** Of paths with one base name, those that are one file in several checkouts become one row. */
function joinNamesakes(places: Places, namesakes: readonly Recorded[]): FileFigures[] {
  const located = [];
  for (const file of namesakes) {
    const { label, localPath } = places.locate(file.path, file);
    const checkout = places.checkoutOf(dirname(localPath ?? file.path));
    const project = checkout?.repository ?? checkout?.root;
    located.push({ ...file, label, localPath, key: project ? `${project}\n${label}` : file.path });
  }
  return [...groupBy(located, ({ key }) => key).values()].map((copies) => {
    const path = copies.find(({ localPath }) => localPath)?.localPath ?? copies[0].path;
    return { label: copies[0].label, path, ...joinCopies(copies) };
  });
}

/** The `most` files with the most repeats. `summaries` are those of `entries`. */
export function locatedFiles(
  { index, places }: Context,
  entries: readonly StoredSession[],
  summaries: readonly EffortSummary[],
  most: number,
): FileFigures[] {
  const sums = sumFiles(summaries);
  const recorded = index.efforts.paths([...sums.keys()]).flatMap(({ id, path, name }) => {
    const file = sums.get(id);
    const entry = entries[file?.sessions[0] ?? 0];
    return file ? { ...file, path, name, cwd: entry?.session.cwd, origin: entry?.origin } : [];
  });
  const names = [...groupBy(recorded, ({ name }) => name).values()]
    .map((namesakes) => ({ namesakes, repeats: namesakes.reduce((sum, file) => sum + repeatsOf(file), 0) }))
    .sort((a, b) => b.repeats - a.repeats);
  // Locating asks the disk. No file has more repeats than its name, so most names need not be looked at.
  const files: FileFigures[] = [];
  for (const { namesakes, repeats } of names) {
    const last = files.length >= most ? files.sort(mostRepeatedFirst)[most - 1] : undefined;
    if (last && repeats < Math.max(1, repeatsOf(last))) break;
    for (const file of joinNamesakes(places, namesakes)) files.push(file);
  }
  return files.sort(mostRepeatedFirst).slice(0, most);
}
