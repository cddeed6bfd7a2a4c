import type { SourceMeta } from "../model/source";
import type { Agent, Format } from "./agent";
import { claudeCode } from "./claude-code";
import { cline } from "./cline";
import { codex } from "./codex";
import { copilotCli } from "./copilot-cli";
import { cursor } from "./cursor";
import { entireCompact } from "./entire-compact";
import { geminiCli } from "./gemini-cli";
import type { Json } from "./json";
import { opencode } from "./opencode";
import { disk, slice } from "./reading/bytes";
import { Recorder } from "./recorder";
import { shared } from "./shared";
import { vscodeChat } from "./vscode-chat";

export const AGENTS: readonly Agent[] = [claudeCode, copilotCli, codex, vscodeChat, geminiCli, cursor, opencode, cline];

export const agentNamed = (id: string): Agent | undefined => AGENTS.find((agent) => agent.id === id);

export const QUESTION_TOOLS: ReadonlySet<string> = new Set(AGENTS.flatMap((agent) => agent.questionTools ?? []));

export interface Reader {
  agent: Agent;
  format: Format;
}

const READERS: readonly Reader[] = [shared, entireCompact, ...AGENTS].flatMap((agent) =>
  agent.formats.map((format) => ({ agent, format })),
);

export const readerNamed = (name: string | undefined): Reader | undefined =>
  READERS.find(({ format }) => format.name === name);

/** A source's metadata, with what follows from its format. */
export const completed = ({ agent, format }: Reader, meta: SourceMeta): SourceMeta =>
  agent.resume?.(meta.sessionId ?? "", format.name) ? meta : { ...meta, isEditorOnly: true };

const OPENING_BYTES = 64 * 1024;
const LINES_AT_A_TIME_BYTES = 8 * 1024;
/** A first record can be long, and bookkeeping or damage can come before it. */
const LONGER_OPENING_BYTES = 16 * 1024 * 1024;

/** Tells a file's format from its content. */
export function recognise(path: string, files = disk): Reader | undefined {
  return files.withBytes(path, (bytes) => {
    const text = new TextDecoder().decode(slice(bytes, 0, OPENING_BYTES));
    const records: Json[] = [];
    const cursor = { offset: 0, line: 1 };
    const known = () => READERS.find(({ format }) => format.recognises({ text, records }, path));
    let reader = known();
    let atEnd = !text.includes("{");
    while (!reader && !atEnd && cursor.offset < LONGER_OPENING_BYTES) {
      ({ atEnd } = new Recorder().readLines(bytes, cursor, (record) => records.push(record), LINES_AT_A_TIME_BYTES));
      reader = known();
      if (records.length > 1000) break;
    }
    return reader;
  });
}

/** Whether its name says that an agent keeps this file among its transcripts, though it is none. */
export const isAgentsFile = (file: string): boolean =>
  AGENTS.some(({ otherFiles }) => otherFiles?.test(file.replaceAll("\\", "/")));
