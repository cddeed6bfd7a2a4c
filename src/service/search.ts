import type { SearchHit, SearchResult } from "../model/answers";
import { groupBy } from "../model/collections";
import { eventIdOf, keyOf } from "../model/indexed";
import { searchableText } from "../model/searchable";
import type { SessionFilter } from "../model/session";
import { snippetOf } from "../model/snippet";
import { present } from "../model/text";
import { parseQuery } from "../model/words";
import type { Match } from "../store/full-text";
import type { Catalog } from "./catalog";
import type { Engine } from "./engine";
import { readEvents } from "./read-back";

const WEIGHTS: Partial<Record<SearchHit["kind"], number>> = {
  title: 4,
  prompt: 3,
  command: 3,
  feedback: 3,
  reply: 2,
  thinking: 1,
};
/** Each hit is read back from its transcript, so only the best sessions show several. */
const HITS = { leadingSessions: 10, leading: 3, others: 1 };

const weightOf = ({ kind }: Match) => WEIGHTS[kind] ?? 0;

/** Sessions whose best match is of the most telling kind come first; then those with more of that kind; then the newest. */
export async function search(
  engine: Engine,
  catalog: Catalog,
  text: string,
  filter: SessionFilter,
): Promise<SearchResult[]> {
  const terms = parseQuery(text);
  if (terms.length === 0) return [];
  const entries = await catalog.select(filter);
  const bySession = groupBy(engine.index.matches(terms), ({ session }) => session);
  const ranked = entries
    .flatMap((entry) => {
      const matches = bySession.get(entry.row)?.sort((a, b) => weightOf(b) - weightOf(a));
      if (!matches) return [];
      const weight = weightOf(matches[0]);
      return { entry, matches, weight, count: matches.filter((match) => weightOf(match) === weight).length };
    })
    .sort((a, b) => b.weight - a.weight || b.count - a.count)
    .slice(0, filter.limit)
    .map(({ entry, matches }, i) => ({
      entry,
      shown: matches.slice(0, i < HITS.leadingSessions ? HITS.leading : HITS.others),
    }));

  const events = readEvents(
    engine.index,
    ranked.flatMap(({ shown }) => shown.flatMap(({ event }) => event ?? [])),
  );
  return ranked.map(({ entry, shown }) => {
    const session = catalog.session(entry);
    const hits = shown.flatMap(({ event: row, kind }): SearchHit | [] => {
      if (row === undefined) return { kind, snippet: snippetOf([session.name, session.summary].join("\n"), terms) };
      const event = events.get(row);
      if (!event) return [];
      const snippet = snippetOf(searchableText(event), terms);
      return present<SearchHit>({ kind, snippet, eventId: eventIdOf(keyOf(event.id)), timestamp: event.timestamp });
    });
    return { session, hits };
  });
}
