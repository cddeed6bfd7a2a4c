import type { SearchResult } from "../model/answers";
import { oneLine } from "../model/text";

type Remarks = Pick<SearchResult, "lacks" | "repairs">;

/** A tool's output may still have them. */
export const lacksNote = ({ lacks }: Remarks): string | undefined =>
  lacks && `Not mentioned: ${oneLine(lacks.join(", "), 120)}`;

/** One for all the results of a search. */
export const repairsNote = (results: readonly Remarks[]): string | undefined =>
  results[0]?.repairs
    ?.map(({ typed, searched }) => `No session has "${oneLine(typed, 60)}". Searched for "${oneLine(searched, 60)}".`)
    .join(" ");
