import fs from "node:fs/promises";
import path from "node:path";
import { messageOf, UserError } from "../../model/errors";
import type { Transcript } from "../../model/events";
import type { ExportedFile, ExportedText, ExportOptions } from "../../model/exports";
import { pathBelow } from "../../model/paths";
import type { IndexStore } from "../../store/index-store";
import type { Indexer } from "../indexing/indexer";
import { whereItWas } from "../../store/real-path";

/** A whole session's text is masked and drawn where it was read. */
export async function exportText(transcript: Transcript, options: ExportOptions): Promise<ExportedText> {
  const { exportDocument } = await import("../../report/export/export-document");
  return exportDocument(transcript, options);
}

/** What an export must not be written over, or among. */
interface AgentFiles {
  index: IndexStore;
  indexer: Indexer;
}

/** As ~/.claude, which holds settings and history beside the folder of transcripts. */
const AGENT_HOME = /[\\/]\.(?!config$)[^\\/]+$/;

async function isAgents({ index, indexer }: AgentFiles, file: string): Promise<boolean> {
  const real = whereItWas(file);
  const stats = await fs.stat(real).catch(() => undefined);
  const folders = indexer.machine.roots.filter(({ agent }) => agent).map((folder) => folder.path);
  if (folders.some((folder) => pathBelow(folder, real) !== undefined)) return true;
  if (!stats) return false;
  const beside = path.dirname(real);
  if (AGENT_HOME.test(beside) && folders.some((folder) => path.dirname(folder) === beside)) return true;
  // By identity, since a file may have several names.
  const transcripts = index.sources.all(indexer.folderIds.all).filter(({ session }) => session !== undefined);
  for (const transcript of new Set(transcripts.map((source) => source.path))) {
    const other = await fs.stat(transcript).catch(() => undefined);
    if (other?.ino === stats.ino && other.dev === stats.dev) return true;
  }
  return false;
}

export async function exportFile(
  agentFiles: AgentFiles,
  transcript: Transcript,
  output: string,
  options: ExportOptions,
): Promise<ExportedFile> {
  const file = path.resolve(output);
  if (await isAgents(agentFiles, file))
    throw new UserError(`${file} is among an agent's own files, which Backstory never changes. Choose another place.`);
  const { text, ...summary } = await exportText(transcript, options);
  try {
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, text);
  } catch (error) {
    throw new UserError(`${file} cannot be written (${messageOf(error)}). Choose another place.`);
  }
  return { path: file, ...summary };
}
