import type { AgentLook } from "../model/agent-labels";
import type { ToolCall } from "../model/events";
import type { Json } from "./json";
import type { Files } from "./reading/bytes";
import type { Cutter } from "./reading/json-lines";
import type { Recorder } from "./recorder";

/** What decides where an agent keeps its files. */
export interface Machine {
  home: string;
  env: Record<string, string | undefined>;
  platform: NodeJS.Platform;
  /** The "User" folder of the editor that Backstory runs in, which may be anywhere. */
  editorUserFolder?: string;
}

export interface Source {
  path: string;
  /** In a file that holds many sessions: which one. */
  part?: string;
  /** Where it and its side files are read from. A reader opens nothing else, but for a database. */
  files: Files;
}

/** The start of a file of unknown format. */
export interface Opening {
  text: string;
  /** The file's first lines that are JSON objects. */
  records: Json[];
}

interface FormatBase {
  /** Unique among all agents' formats. */
  name: string;
  /** Raise it when the reader makes something else of a file. Only this format's files are then read again. */
  version: number;
  /** Whether a file below one of the agent's own folders has this format. `relative` has forward slashes. */
  owns(relative: string): boolean;
  /** Whether a file found anywhere has this format. */
  recognises(opening: Opening, path: string): boolean;
  /** Whether a file that it recognises has something that no other agent writes. It then goes before other readers. */
  isSigned?(opening: Opening, path: string): boolean;
  /** Other files that it is read with, so that a change to one has it read again. They need not exist. */
  sideFiles?(path: string): string[];
  /** What the archive keeps with it; by default the side files. Of a file that sessions share, only this one's part. */
  keptWith?(path: string): (string | { path: string; excerpt: string })[];
  /** A file that, if it exists, holds the same session in a later form and is read in its place. */
  replacedBy?(path: string): string | undefined;
}

/**
 * JSON lines that are only ever appended to, read as a fold that can stop after any record and go on later.
 * An event's text is read back by folding only the records that made it, from a fresh state.
 */
export interface LogFormat<State = unknown> extends FormatBase {
  /** The state is stored as JSON between steps, so it is plain data, and small. */
  start(source: Source, out: Recorder): State;
  record(record: Json, state: State, out: Recorder, source: Source): void;
  /** Finds a long part of a line that changes nothing in the index. Other readers get the whole line. */
  unindexed?: Cutter;
  /** Its calls already list what their scripts did to files and with git, so that is not worked out again. */
  listsShellAccesses?: true;
  /** Runs after each step, on a copy of the metadata: the place to read side files. */
  describe?(source: Source, meta: Recorder["meta"], state: State): void;
}

/** A file that is rewritten, and so is read whole. If `read` throws, its last good state is kept. */
export interface WholeFormat extends FormatBase {
  /** For a database: the sessions in it, each with a stamp that changes when it does. */
  parts?(path: string): { part: string; stamp: string }[];
  /** For a database: what may hold sessions and is not read, each as a phrase. `unknownTables` makes such phrases. */
  unreadIn?(path: string): string[];
  /** Whether this file is JSON lines that are only ever appended to, although it is read whole. */
  isAppendOnly?(path: string): boolean;
  read(source: Source, out: Recorder): void;
}

export type Format = LogFormat | WholeFormat;

interface ResumeCommand {
  command: string;
  args: string[];
  /** The agent does not find the session from another folder. */
  onlyInOwnFolder?: true;
}

/** Files in which an agent keeps sessions, and which no format reads. */
export interface UnreadStore {
  /** Why they are not read, as a phrase that follows a path. */
  why: string;
  /** The sessions that it holds on this machine. One that is also read from a transcript is not missed. */
  sessions(machine: Machine): { id: string; path: string }[];
  /** Whether a session's file is absent, or has nothing in it. It is asked only of those that would be missed. */
  isEmpty?(path: string): boolean;
}

export interface Agent extends AgentLook {
  id: string;
  /** The folders where the agent keeps transcripts on this machine. They need not exist. */
  folders(machine: Machine): string[];
  /** Whether a folder below the agent's `folders` can hold transcripts. By default all can. */
  enters?(relative: string): boolean;
  /** Files outside one of its folders that it writes at every prompt, however old the session is. */
  promptLogs?(folder: string): string[];
  /** Matches the end of the path of a file that it keeps among its transcripts, and that is none. Slashes are forward. */
  otherFiles?: RegExp;
  formats: Format[];
  unreadStores?: UnreadStore[];
  /** The agent deletes a transcript this long after its last change, unless it is told otherwise. */
  deletesAfterDays?: number;
  /** The agent's tools that end only when the user answers. */
  questionTools?: string[];
  /** Those of its tools of the kind "other" that change no file and wait for no one. */
  harmlessTools?: string[];
  /** Matches the output of a call that never ran, because one that was made together with it failed. */
  cancelledOutput?: RegExp;
  /** What git-ai's notes call it, if not by its id. */
  gitAiName?: string;
  /** The line of a commit's message that names a session. The pattern's one group is an id, which may be the session's. */
  trailer?: { pattern: RegExp; mayBeSessionId?: true };
  /** The agent records a CRLF file's text with bare newlines. */
  dropsCarriageReturns?: true;
  /** The whole text of the one file that a call read, if the output shows all of it. */
  wholeFileIn?(call: ToolCall, output: string): string | undefined;
  /** The agent's own interactive command for going on with a session that has this format, if it has one. */
  resume?(id: string, format: string): ResumeCommand | undefined;
  /** If it refuses to resume from this file of its own: why, as a sentence, and its arguments that mend that. */
  beforeResuming?(id: string, file: string): { reason: string; args: string[] } | undefined;
  /**
   * Where it looks, when it is started in `cwd`, for a file of a session that another machine had at `name`. Both names
   * are below `folder`, its first, with forward slashes. Absent if a transcript is not enough for it to resume.
   */
  nameForResuming?(name: string, cwd: string, folder: string): string | undefined;
}

/** An agent, or a tool whose format can hold any agent's session. */
export type ReaderOwner = Pick<Agent, "id" | "formats"> & Partial<Agent>;
