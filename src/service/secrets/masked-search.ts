// The index holds secrets as words, so its plain answer would let a caller guess one letter by letter: by a hit, by the
// order, by the words that a hit lacks, or by a repair. So the ranking is given only the matches that masking leaves.
import type { SearchResult } from "../../model/answers";
import { entryOf } from "../../model/collections";
import type { SessionEvent } from "../../model/events";
import { type Match, narrowed } from "../../model/search/matches";
import type { SearchPart } from "../../model/search/parts";
import { searchableText } from "../../model/search/searchable";
import { Highlighter } from "../../model/search/snippet";
import { termsToMark } from "../../model/search/terms";
import { holdsAll, parseQuery, type QueryTerm, wordLine } from "../../model/search/words";
import { type ShownEvent, shownEvent } from "../../model/timeline/shown-event";
import { maskSecrets } from "../../report/secrets/mask-secrets";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { remarksOf } from "../questions/search";
import { rankSessions } from "../questions/search-ranking";
import { type Sieve, titlesOf } from "../questions/search-scope";
import { readEvents } from "../read-back";
import { type Mask, maskedEvent } from "./masking";
import { secretsOfSessions } from "./session-secrets";

export interface MaskedResult extends Omit<SearchResult, "hits"> {
  hits: { event: ShownEvent; snippet: string }[];
}

const MOST_HITS = 2;
/** A term that so many sessions show is no secret. Beyond them, only the sessions in the answer are masked. */
const WITNESSES = 3;

/** One session as a caller may see it. */
class MaskedSession {
  private readonly events = new Map<number, { event: SessionEvent; line: string } | undefined>();

  constructor(
    private readonly context: Context,
    private readonly entry: StoredSession,
    private readonly mask: Mask,
    private readonly hasSecrets: boolean,
  ) {}

  /** Those that hold the terms outside secrets. Without a known secret, one that does stands for all. */
  visible(matches: readonly Match[], terms: readonly QueryTerm[]): readonly Match[] {
    const holds = holdsAll(terms);
    const titles = titlesOf(this.entry.session).map((title) => wordLine(this.mask(title)));
    const shows = ({ event }: Match) => (event === 0 ? titles.some(holds) : holds(this.read(event)?.line ?? ""));
    return !this.hasSecrets && matches.some(shows) ? matches : matches.filter(shows);
  }

  read(row: number) {
    return entryOf(this.events, row, () => {
      const whole = readEvents(this.context, [row]).get(row);
      const event = whole && maskedEvent(whole, this.mask);
      return event && { event, line: wordLine(searchableText(event)) };
    });
  }
}

async function maskedSession(context: Context, row: number): Promise<MaskedSession | undefined> {
  const entry = context.catalog.at(row);
  if (!entry) return undefined;
  const secrets = (await secretsOfSessions(context, [entry])).flatMap((one) => one.secrets);
  return new MaskedSession(context, entry, (value) => maskSecrets(value, secrets).value, secrets.length > 0);
}

export async function maskedSearch(
  context: Context,
  { text, ids, limit, part }: { text: string; ids: string[]; limit: number; part?: SearchPart },
): Promise<MaskedResult[]> {
  const typed = parseQuery(text);
  if (typed.length === 0) return [];
  const masked = new Map<number, MaskedSession | undefined>();
  const needed = new Set<number>();
  const sieve: Sieve = (all, terms) => {
    const left = narrowed(all, (matches, row) =>
      masked.has(row) ? (masked.get(row)?.visible(matches, terms) ?? []) : matches,
    );
    const rows = [...left.keys()].sort((a, b) => Number(masked.has(b)) - Number(masked.has(a)));
    for (const row of rows.slice(0, WITNESSES)) needed.add(row);
    return left;
  };
  // Masking every session would take too long. So it ranks again until all that the answer rests on is masked.
  for (;;) {
    const { found, repairs } = rankSessions(context, { choice: { ids }, part, sieve }, typed, limit);
    for (const { entry } of found) needed.add(entry.row);
    const unmasked = [...needed].filter((row) => !masked.has(row));
    for (const row of unmasked) masked.set(row, await maskedSession(context, row));
    if (unmasked.length > 0) continue;

    const highlighter = new Highlighter(termsToMark(text, repairs));
    return found.map(({ entry: { row, session }, lacks, passages }) => ({
      session,
      ...remarksOf(lacks, repairs),
      hits: passages()
        .slice(0, MOST_HITS)
        .flatMap((passage) => masked.get(row)?.read(passage.event)?.event ?? [])
        .map((event) => ({
          event: shownEvent(event, "brief", session.cwd),
          snippet: highlighter.snippet(searchableText(event)),
        })),
    }));
  }
}
