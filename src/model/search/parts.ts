import type { SessionFilter } from "../session";

/** The parts of a session to which a search can be narrowed. */
export const SEARCH_PARTS = ["prompts", "replies", "edits", "commands"] as const;
export type SearchPart = (typeof SEARCH_PARTS)[number];

export interface SearchFilter extends SessionFilter {
  in?: SearchPart;
}
