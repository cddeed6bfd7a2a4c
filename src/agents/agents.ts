import { sumOf } from "../model/collections";
import type { SourceMeta } from "../model/source";
import type { Agent, Format, ReaderOwner } from "./agent";
import { antigravity } from "./antigravity";
import { claudeCode } from "./claude-code";
import { cline } from "./cline";
import { codex } from "./codex";
import { copilotCli } from "./copilot-cli";
import { cursor } from "./cursor";
import { entireCompact } from "./entire-compact";
import { factoryDroid } from "./factory-droid";
import { geminiCli } from "./gemini-cli";
import { kilo } from "./kilo";
import { opencode } from "./opencode";
import { pi } from "./pi";
import { qwenCode } from "./qwen-code";
import { roo } from "./roo";
import { shared } from "./shared";
import { vscodeChat } from "./vscode-chat";

export const AGENTS: readonly Agent[] = [
  claudeCode,
  copilotCli,
  codex,
  vscodeChat,
  geminiCli,
  cursor,
  opencode,
  cline,
  pi,
  kilo,
  qwenCode,
  roo,
  factoryDroid,
  antigravity,
];

export const agentNamed = (id: string): Agent | undefined => AGENTS.find((agent) => agent.id === id);

export const QUESTION_TOOLS: ReadonlySet<string> = new Set(AGENTS.flatMap((agent) => agent.questionTools ?? []));

export interface Reader {
  agent: ReaderOwner;
  format: Format;
}

export const READERS: readonly Reader[] = [shared, entireCompact, ...AGENTS].flatMap((agent) =>
  agent.formats.map((format) => ({ agent, format })),
);

export const readerNamed = (name: string | undefined): Reader | undefined =>
  READERS.find(({ format }) => format.name === name);

/** Stands for the version of a file that no reader knows. It rises with any reader's, so that such a file is tried again. */
const ALL_VERSIONS = sumOf(READERS, ({ format }) => format.version);

export const versionOfFormat = (name: string | undefined): number => readerNamed(name)?.format.version ?? ALL_VERSIONS;

/** A source's metadata, with what follows from its format. */
export const completed = ({ agent, format }: Reader, meta: SourceMeta): SourceMeta =>
  agent.resume?.(meta.sessionId ?? "", format.name) ? meta : { ...meta, isEditorOnly: true };

/** Whether its name says that an agent keeps this file among its transcripts, though it is none. */
export const isAgentsFile = (file: string): boolean =>
  AGENTS.some(({ otherFiles }) => otherFiles?.test(file.replaceAll("\\", "/")));
