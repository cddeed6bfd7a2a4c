import { createContext } from "preact";
import type { TextPart } from "../../model/timeline/shown-event";

/** What a row can ask of the editor. */
export interface Actions {
  toggle(id: string): void;
  openFile(path: string, line?: number): void;
  openText(eventId: string, part: TextPart): void;
  showEdit(eventId: string, path: string): void;
}

/** Without actions, rows are drawn for a page that runs no script. */
export const ActionsContext = createContext<Actions | undefined>(undefined);

/** What the reader is looking for. */
export const FindContext = createContext<RegExp | undefined>(undefined);
