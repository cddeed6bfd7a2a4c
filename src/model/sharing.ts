/** How much of a session is shared, the least first. */
export const SHARE_LEVELS = ["lines", "prompts", "full"] as const;

export type ShareLevel = (typeof SHARE_LEVELS)[number];

/** One session as it leaves this machine. */
export interface SharedSession {
  id: string;
  level: ShareLevel;
  /** The file, exactly as it is sent. */
  text: string;
  /** What the file holds. */
  holds: { edits: number; prompts: number; replies: number; calls: number; files: string[] };
  /** What was kept out of it: secrets that were masked, and calls that lost their content. */
  withheld: { secrets: number; calls: number };
}
