import type { DraftLine } from "./draft";
import type { HunkLine } from "./edits";

interface Claim extends Partial<Pick<HunkLine, "addsBlankBefore" | "addsBlankAfter">> {
  edit: number;
  /** Made by an edit that replaced text which it does not show: it may only have carried the line along. */
  isTentative: boolean;
}

/** Which edit wrote each of today's lines, as far as is known. Edits are heard newest first. */
export class Authors {
  private readonly claims: (Claim | undefined)[] = [];

  claim({ today }: DraftLine, claim: Claim): void {
    for (const line of today) if (this.claims[line]?.isTentative ?? true) this.claims[line] = claim;
  }

  /** The line was there before the edits heard so far. */
  predates({ today }: DraftLine): void {
    for (const line of today) if (this.claims[line]?.isTentative) this.claims[line] = undefined;
  }

  /** Blank lines go to the author of a neighbour who added one there. */
  result(isBlank: readonly boolean[]): (number | undefined)[] {
    const authors = isBlank.map((_, line) => this.claims[line]?.edit);
    for (let start = 0, end; start < isBlank.length; start = end + 1) {
      for (end = start; isBlank[end];) end++;
      if (end === start) continue;
      const [above, below] = [this.claims[start - 1], this.claims[end]];
      const adders = [above?.addsBlankAfter ? above.edit : [], below?.addsBlankBefore ? below.edit : []].flat();
      if (adders.length > 0) authors.fill(Math.max(...adders), start, end);
    }
    return authors;
  }
}
