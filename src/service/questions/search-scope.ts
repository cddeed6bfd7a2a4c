// Where terms stand in the sessions that one search covers.
import { type Match, type Matches, narrowed, NO_MATCHES } from "../../model/search/matches";
import { KINDS_OF_PART, type SearchPart } from "../../model/search/parts";
import { holdsAll, type QueryTerm, wordLine } from "../../model/search/words";
import type { Session } from "../../model/session";
import { type FullText, type Place, WORD_TABLES, type WordTable } from "../../store/full-text";
import type { StoredSession } from "../../store/sessions";
import type { Choice } from "../catalog";
import type { Context } from "../context";

/** Up to this many sessions are quickly listed, or quickly tested one by one. */
const FEW = 1000;

const TABLE_OF_PART: Record<SearchPart, WordTable> = {
  prompts: "promptWords",
  replies: "replyWords",
  edits: "toolWords",
  commands: "toolWords",
};

/** Leaves out the matches of these terms that the asker must not learn of. */
export type Sieve = (matches: Matches, terms: readonly QueryTerm[]) => Matches;

export interface ScopeOptions {
  choice: Choice;
  part?: SearchPart;
  sieve?: Sieve;
}

export const titlesOf = ({ name, summary, title }: Session): string[] =>
  [name, summary, title].filter((text) => text !== undefined);

export class SearchScope {
  readonly words: FullText;
  /** Of a large scope, only so many are counted. */
  readonly leastSize: number;
  /** The names that the user gave are few, and not in the index. */
  private readonly renamed: StoredSession[];
  /** Its rows, the newest first. */
  private listed?: Set<number>;

  constructor(
    private readonly context: Context,
    private readonly options: ScopeOptions,
  ) {
    const { catalog, index } = context;
    const { choice } = options;
    const first = catalog.rows({ ...choice, limit: FEW + 1 });
    this.leastSize = first.length;
    if (first.length <= FEW) this.listed = new Set(first);
    this.words = index.words(this.listed && first);
    const ids = catalog.renamedIds.filter((id) => choice.ids?.includes(id) ?? true);
    this.renamed = ids.length > 0 ? catalog.select({ ...choice, ids }) : [];
  }

  /** The titles, prompts and replies that hold all the terms; or the texts of the one part that is searched. */
  said(...terms: QueryTerm[]): Matches {
    const { part } = this.options;
    if (!part) return this.sifted(terms, this.inIndex(["titles", "promptWords", "replyWords"], terms));
    const isOfPart = ({ kind }: Match) => KINDS_OF_PART[part].includes(kind);
    return this.sifted(
      terms,
      narrowed(this.inIndex([TABLE_OF_PART[part]], terms), (all) => all.filter(isOfPart)),
    );
  }

  /** Titles are so few that even one letter is quickly found. */
  titles(term: QueryTerm): Matches {
    return this.options.part ? NO_MATCHES : this.sifted([term], this.inIndex(["titles"], [term]));
  }

  calls(...terms: QueryTerm[]): Matches {
    return this.options.part ? NO_MATCHES : this.sifted(terms, this.inIndex(["toolWords"], terms));
  }

  /** For a term that `said` and `calls` did not find. */
  isInOtherPart(term: QueryTerm): boolean {
    return this.options.part !== undefined && this.sifted([term], this.inIndex(WORD_TABLES, [term])).size > 0;
  }

  /** Those of these sessions that are in scope, the newest first. */
  newestFirst(rows: ReadonlySet<number> | Matches): number[] {
    if (rows.size === 0) return [];
    const listed = this.listedFor(rows.size);
    if (listed) return [...listed].filter((row) => rows.has(row));
    return this.context.catalog.rows({ ...this.options.choice, rows: [...rows.keys()] });
  }

  /** A large scope is listed only once so many sessions have matched that asking about each would be slower. */
  private listedFor(matched: number): Set<number> | undefined {
    if (matched > FEW) this.listed ??= new Set(this.context.catalog.rows(this.options.choice));
    return this.listed;
  }

  private inIndex(places: readonly Place[], terms: readonly QueryTerm[]): Matches {
    const indexed = this.words.matches(places, terms);
    if (this.renamed.length === 0 || !places.includes("titles")) return indexed;
    const matches = new Map(indexed);
    for (const { row, session } of this.renamed) {
      const held = (matches.get(row) ?? []).filter(({ event }) => event !== 0);
      if (titlesOf(session).map(wordLine).some(holdsAll(terms))) held.push({ event: 0, kind: "name", length: 0 });
      if (held.length > 0) matches.set(row, held);
      else matches.delete(row);
    }
    return matches;
  }

  private sifted(terms: readonly QueryTerm[], all: Matches): Matches {
    const inScope = this.listedFor(all.size) ?? new Set(this.newestFirst(all));
    const isAllInScope = [...all.keys()].every((row) => inScope.has(row));
    const matches = isAllInScope ? all : narrowed(all, (held, row) => (inScope.has(row) ? held : []));
    return this.options.sieve?.(matches, terms) ?? matches;
  }
}
