// The page and the extension call each other through birpc, whose messages these carry.
import type { TimelineFilter, TimelineOpening, TimelineOutline, TimelineTarget } from "../../model/timeline/answers";
import type { FoundEvent } from "../../model/timeline/find";
import type { Detail, ShownEvent, TextPart } from "../../model/timeline/shown-event";
import { textField } from "../messages";

export interface Envelope {
  kind: "rpc";
  json: string;
}

export function checkEnvelope(message: unknown): Envelope | undefined {
  const json = textField(message, "json");
  return textField(message, "kind") === "rpc" && json !== undefined ? { kind: "rpc", json } : undefined;
}

/** An error is sent as its message. */
export const rpcFormat = {
  serialize: (value: unknown): Envelope => ({
    kind: "rpc",
    json: JSON.stringify(value, (_, field: unknown) => (field instanceof Error ? { message: field.message } : field)),
  }),
  deserialize: ({ json }: Envelope): unknown => JSON.parse(json),
  timeout: -1,
};

export type SessionAction = "changes" | "analytics" | "resume" | "export" | "copy";

export interface PickedFile {
  path: string;
  label: string;
}

/** What the page may ask, always about its own session. Arguments are named, since a JSON list cannot hold undefined. */
export interface Host {
  /** The page's session, and the event that the panel was last asked to show, which is given only once. */
  takeTarget(): Promise<TimelineTarget>;
  opening(at: { eventId?: string }): Promise<TimelineOpening>;
  outline(of: { filter: TimelineFilter; revision?: string }): Promise<TimelineOutline | undefined>;
  events(of: { eventIds: string[]; detail: Detail; findText: string }): Promise<ShownEvent[]>;
  find(what: { text: string; filter: TimelineFilter }): Promise<FoundEvent[]>;
  pickFile(): Promise<PickedFile | undefined>;
  openFile(file: { path: string; line?: number }): Promise<void>;
  openText(of: { eventId: string; part: TextPart }): Promise<void>;
  showEdit(edit: { eventId: string; path: string }): Promise<void>;
  showCommit(of: { commit: string }): Promise<void>;
  run(action: SessionAction): Promise<void>;
}

export interface Page {
  /** The panel has been asked to show an event, which `takeTarget` gives. */
  retarget(): void;
  /** The session may have changed. */
  refresh(): void;
}
