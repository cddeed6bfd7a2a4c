// A diff and an edit may disagree on which of two equal lines is the new one, most often a closing bracket.
import type { DiffLine, Run } from "./removals";

const hasWords = ({ essence }: DiffLine) => /[\p{L}\p{N}]/u.test(essence);

/** Blank lines and brackets that are `open` go with the worded line above them, or at the top with the one below. */
export function joinNeighbours<E>(
  lines: readonly DiffLine[],
  owners: Map<number, E | undefined>,
  isOpen: (owner: E | undefined) => boolean,
): void {
  let neighbour = lines.find(hasWords);
  for (const line of lines) {
    if (hasWords(line)) neighbour = line;
    else if (neighbour && isOpen(owners.get(line.number))) owners.set(line.number, owners.get(neighbour.number));
  }
}

/** Who added each of a diff's added lines, given the author of every line on its new side. */
export function addersOf<E>(
  runs: readonly Run[],
  authors: ReadonlyMap<number, E | undefined>,
  isNew: (edit: E) => boolean,
): Map<number, E | undefined> {
  const adders = new Map(runs.flatMap(({ added }) => added.map(({ number }) => [number, authors.get(number)])));
  const isOpen = (edit: E | undefined) => edit === undefined || !isNew(edit);
  for (const { added } of runs) {
    for (const { number } of added.filter((line) => isOpen(authors.get(line.number)))) {
      // A run that has slid trades a line at one end for its twin just past the other.
      const twins = [number - added.length, number + added.length];
      const twin = twins.find((line) => !adders.has(line) && !isOpen(authors.get(line)));
      if (twin !== undefined) adders.set(number, authors.get(twin));
    }
    joinNeighbours(added, adders, isOpen);
  }
  return adders;
}
