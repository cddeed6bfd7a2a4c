// Whether a session's recorded tokens fall short of what it used.
import { addTokens, type Facts } from "./facts";
import type { Tokens } from "./session";

/** Sums over a session's own events. The index adds up the same in SQL. */
export interface TokenEvidence {
  tokens?: Tokens;
  /** Usages that their reader knows to be partial. */
  gaps: number;
  /** Usages with an input or an output, but not both. */
  oneSided: number;
  /** Usages that sum up many requests. */
  totals: number;
  /** Characters of the model's replies, thoughts and calls. */
  written: number;
}

/** Twice the usual. Some versions of Claude Code record a response's output as it begins, and never again. */
const MOST_CHARACTERS_PER_TOKEN = 8;
/** Less text than this proves nothing. */
const SPARE_CHARACTERS = 1000;

/** A session with no tokens at all has no figure that could be partial. */
export function arePartial({ tokens, gaps, oneSided, totals, written }: TokenEvidence): boolean {
  if (!tokens) return false;
  if (tokens.input === undefined || tokens.output === undefined || gaps > 0) return true;
  // Totals may supply the other side.
  if (oneSided > 0 && totals === 0) return true;
  return written > tokens.output * MOST_CHARACTERS_PER_TOKEN + SPARE_CHARACTERS;
}

export function tokenEvidenceOf(own: readonly Facts[]): TokenEvidence {
  const evidence: TokenEvidence = { gaps: 0, oneSided: 0, totals: 0, written: 0 };
  for (const facts of own) {
    const { kind, input, output } = facts;
    if (kind === "tool") evidence.written += input ?? 0;
    else if (kind === "reply" || kind === "thinking") evidence.written += output ?? 0;
    if (kind !== "usage") continue;
    evidence.tokens = addTokens(evidence.tokens, facts);
    if (facts.isPartial) evidence.gaps++;
    if (facts.isTotal) evidence.totals++;
    if ((input === undefined) !== (output === undefined)) evidence.oneSided++;
  }
  return evidence;
}
