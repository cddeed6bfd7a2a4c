import { dirname } from "node:path";
import type { EffortSummary } from "../../model/analytics/effort-summary";
import { type FileSums, joinCopies, mostRepeatedFirst, repeatsOf, sumFiles } from "../../model/analytics/file-effort";
import type { FileFigures } from "../../model/analytics/insights";
import { groupBy } from "../../model/collections";
import type { Context } from "../context";

type Recorded = FileSums & { path: string };

/** Of paths with one base name, those that are one file in several checkouts become one row. */
function joinNamesakes({ places, catalog }: Context, namesakes: readonly Recorded[]): FileFigures[] {
  const located = [];
  catalog.load(namesakes.flatMap(({ sessions }) => sessions.slice(0, 1)));
  for (const file of namesakes) {
    const first = catalog.at(file.sessions[0] ?? 0);
    const { label, localPath } = places.locate(file.path, { cwd: first?.session.cwd, origin: first?.origin });
    const checkout = places.checkoutOf(dirname(localPath ?? file.path));
    const project = checkout?.repository ?? checkout?.root;
    located.push({ ...file, label, localPath, key: project ? `${project}\n${label}` : file.path });
  }
  return [...groupBy(located, ({ key }) => key).values()].map((copies) => {
    const path = copies.find(({ localPath }) => localPath)?.localPath ?? copies[0].path;
    return { label: copies[0].label, path, ...joinCopies(copies) };
  });
}

/** The `most` files with the most repeats. `summaries` are by session row. */
export function locatedFiles(
  context: Context,
  summaries: ReadonlyMap<number, EffortSummary>,
  most: number,
): FileFigures[] {
  const sums = sumFiles(summaries);
  const recorded = context.index.efforts.paths([...sums.keys()]).flatMap(({ id, path, name }) => {
    const file = sums.get(id);
    return file ? { ...file, path, name } : [];
  });
  const names = [...groupBy(recorded, ({ name }) => name).values()]
    .map((namesakes) => ({ namesakes, repeats: namesakes.reduce((sum, file) => sum + repeatsOf(file), 0) }))
    .sort((a, b) => b.repeats - a.repeats);
  // Locating asks the disk. No file has more repeats than its name, so most names need not be looked at.
  const files: FileFigures[] = [];
  for (const { namesakes, repeats } of names) {
    const last = files.length >= most ? files.sort(mostRepeatedFirst)[most - 1] : undefined;
    if (last && repeats < Math.max(1, repeatsOf(last))) break;
    for (const file of joinNamesakes(context, namesakes)) files.push(file);
  }
  return files.sort(mostRepeatedFirst).slice(0, most);
}
