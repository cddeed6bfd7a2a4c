import { dirname } from "node:path";
import type { EffortSummary } from "../../model/analytics/effort-summary";
import { type FileSums, joinCopies, mostRepeatedFirst, repeatsOf, sumFiles } from "../../model/analytics/file-effort";
import type { FileFigures } from "../../model/analytics/insights";
import { groupBy } from "../../model/collections";
import type { StoredSession } from "../../store/sessions";
import type { Engine } from "../engine";
import type { Places } from "../places/places";

type Recorded = FileSums & { path: string; cwd?: string };

/** Of paths with one base name, those that are one file in several checkouts become one row. */
async function joinNamesakes(places: Places, namesakes: readonly Recorded[]): Promise<FileFigures[]> {
  const located = [];
  for (const file of namesakes) {
    const [{ label, localPath } = { label: file.path }] = await places.locate([file.path], file.cwd);
    const { repository, gitRoot } = places.describe(dirname(localPath ?? file.path));
    const project = repository ?? gitRoot;
    located.push({ ...file, label, localPath, key: project ? `${project}\n${label}` : file.path });
  }
  return [...groupBy(located, ({ key }) => key).values()].map((copies) => {
    const path = copies.find(({ localPath }) => localPath)?.localPath ?? copies[0].path;
    return { label: copies[0].label, path, ...joinCopies(copies) };
  });
}

/** The `most` files with the most repeats. `summaries` are those of `entries`. */
export async function locatedFiles(
  { index, places }: Engine,
  entries: readonly StoredSession[],
  summaries: readonly EffortSummary[],
  most: number,
): Promise<FileFigures[]> {
  const sums = sumFiles(summaries);
  const recorded = index.efforts.paths([...sums.keys()]).flatMap(({ id, path, name }) => {
    const file = sums.get(id);
    return file ? { ...file, path, name, cwd: entries[file.sessions[0] ?? 0]?.session.cwd } : [];
  });
  const names = [...groupBy(recorded, ({ name }) => name).values()]
    .map((namesakes) => ({ namesakes, repeats: namesakes.reduce((sum, file) => sum + repeatsOf(file), 0) }))
    .sort((a, b) => b.repeats - a.repeats);
  // Locating asks the disk. No file has more repeats than its name, so most names need not be looked at.
  const files: FileFigures[] = [];
  for (const { namesakes, repeats } of names) {
    const last = files.length >= most ? files.sort(mostRepeatedFirst)[most - 1] : undefined;
    if (last && repeats < Math.max(1, repeatsOf(last))) break;
    for (const file of await joinNamesakes(places, namesakes)) files.push(file);
  }
  return files.sort(mostRepeatedFirst).slice(0, most);
}
