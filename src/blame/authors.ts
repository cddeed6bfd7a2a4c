import type { DraftLine } from "./lines";

/** An edit's claim to have written a line. */
interface Claim {
  editIndex: number;
  /** The edit replaced text which it does not show, or the line is far from the rest of its hunk. It may be older. */
  isTentative: boolean;
  addsBlankBefore?: boolean;
  addsBlankAfter?: boolean;
}

/** Which edit wrote each of today's lines, as far as is known. Edits make their claims newest first. */
export class Authors {
  private readonly claims: (Claim | undefined)[] = [];

  /** The newest firm claim stands. A tentative one gives way to an older edit's. */
  claim({ today }: DraftLine, claim: Claim): void {
    for (const line of today) if (this.claims[line]?.isTentative ?? true) this.claims[line] = claim;
  }

  /** For a line that was there before the edits taken back so far: none of them wrote it. */
  dropTentativeClaim({ today }: DraftLine): void {
    for (const line of today) if (this.claims[line]?.isTentative) this.claims[line] = undefined;
  }

  dropClaim({ today }: DraftLine): void {
    for (const line of today) this.claims[line] = undefined;
  }

  /** The index of the edit that wrote a line which is not blank. */
  of(line: number): number | undefined {
    return this.claims[line]?.editIndex;
  }

  /** For each of today's lines, the index of its edit. */
  result(isBlank: readonly boolean[]): (number | undefined)[] {
    const authors = isBlank.map((_, line) => this.claims[line]?.editIndex);
    let start = 0;
    while (start < isBlank.length) {
      let end = start;
      while (isBlank[end]) end++;
      if (end > start) authors.fill(this.authorOfBlanks(start, end), start, end);
      start = end + 1;
    }
    return authors;
  }

  /** Blank lines go to the author of a neighbouring line who added one there; of two, to the newer. */
  private authorOfBlanks(start: number, end: number): number | undefined {
    const above = this.claims[start - 1];
    const below = this.claims[end];
    const adders: number[] = [];
    if (above?.addsBlankAfter) adders.push(above.editIndex);
    if (below?.addsBlankBefore) adders.push(below.editIndex);
    return adders.length > 0 ? Math.max(...adders) : undefined;
  }
}
