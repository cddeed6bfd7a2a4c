import type { Text } from "./words";

/** A command of git, or of a forge's client, as a script gave it. */
export interface GitCommand {
  /** Such as "git commit" or "gh". */
  name: string;
  args: Text[];
  /** Absent where it is unknown. */
  folder?: string;
  /** The script went to a folder that is unknown, so nothing tells which files it means. */
  isLost: boolean;
  /** `unknown` also stands for one in a loop or behind a condition. */
  outcome: "ok" | "failed" | "unknown";
  /** It may have run any number of times. */
  isConditional: boolean;
  /** How many accesses the script had made by then. */
  position: number;
}
