// Agents convert a transcript to a later format, in a file of its own whose events may have other ids.
import type { Format, Source } from "../../agents/agent";
import { readerNamed } from "../../agents/agents";
import { recognise } from "../../agents/recognise";
import { readStep } from "../../agents/reading/read-source";
import type { Generation } from "../../store/copy";
import type { FoundFile } from "../indexing/scan";
import { filesOfGeneration } from "./generation-files";
import { filesOf } from "./open-source";

function promptsOf(format: Format, source: Source): string[] {
  return readStep(format, source).recorded.flatMap(({ event }) => (event.kind === "prompt" ? event.text.trim() : []));
}

/**
 * Whether the later file holds the copy's conversation, and is not a stub or a fresh start: it opens with the same prompt,
 * and has no fewer. Reads both in full.
 */
export function wasConvertedTo(generation: Generation, later: FoundFile): boolean {
  const { format: formatName, path } = generation.manifest;
  const files = filesOf(later).through(generation.copy.redactions.redactor());
  const format = readerNamed(formatName)?.format;
  const laterFormat = (readerNamed(later.format) ?? recognise(later.path, files))?.format;
  if (!format || !laterFormat) return false;
  const before = promptsOf(format, { path, files: filesOfGeneration(generation, path, "skip") });
  const now = promptsOf(laterFormat, { path: later.path, files });
  return now.length >= before.length && (before.length === 0 || now[0] === before[0]);
}
