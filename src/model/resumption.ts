/** How to go on with a session in its own agent. */
export interface Resumption {
  /** The session's folder; absent if it recorded none. */
  cwd?: string;
  command: string;
  args: string[];
  /** The agent refuses until the user has run this command line. Backstory does not, as it changes the agent's files. */
  runFirst?: string;
  /** Where the command is installed. */
  executable?: string;
  /** Where it can start: the session's folder, else the nearest sound one. Absent if there is none. */
  startIn?: string;
  /** It is another machine's, so it must be restored before the agent starts. */
  needsRestoring?: true;
  /** What the user should know first, as sentences. With none, it can simply run. */
  concerns: string[];
}

/** For typing into any shell: an id that would need quoting is refused before this. */
export const commandLine = ({ command, args }: Pick<Resumption, "command" | "args">): string =>
  [command, ...args].join(" ");
