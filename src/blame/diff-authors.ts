// Which edit added each added line of a diff.
// A diff and an edit may disagree on which of two equal lines is the new one, most often a closing bracket.
import type { DiffBlock, DiffLine } from "./removals";

const hasWords = ({ content }: DiffLine) => /[\p{L}\p{N}]/u.test(content);

/** Gives each blank line or bracket whose owner `isOpen` to the owner of the worded line above it, or at the top below it. */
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
  blocks: readonly DiffBlock[],
  authors: ReadonlyMap<number, E | undefined>,
  isNew: (edit: E) => boolean,
): Map<number, E | undefined> {
  const adders = new Map(blocks.flatMap(({ added }) => added.map(({ number }) => [number, authors.get(number)])));
  // An edit that the old side already holds cannot have added a line of this diff.
  const isUnexplained = (edit: E | undefined) => edit === undefined || !isNew(edit);
  for (const { added } of blocks) {
    for (const { number } of added.filter((line) => isUnexplained(authors.get(line.number)))) {
      // Where the diff has slid a block, it has traded a line at one end for an equal one just past the other.
      const twins = [number - added.length, number + added.length];
      const twin = twins.find((line) => !adders.has(line) && !isUnexplained(authors.get(line)));
      if (twin !== undefined) adders.set(number, authors.get(twin));
    }
    joinNeighbours(added, adders, isUnexplained);
  }
  return adders;
}
