import type { Transcript } from "../../model/events";
import type { ExportedText, ExportOptions, ExportSummary } from "../../model/exports";
import { maskSecrets } from "../secrets/mask-secrets";
import { terminalJson } from "../terminal-text";

/** JSON can spell half a surrogate pair, but strict parsers refuse it. */
const LONE_SURROGATE_ESCAPE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

function jsonExport({ session, events, stats }: Transcript, summary: ExportSummary): string {
  const json = terminalJson({ version: 1, ...summary, session, events, stats }, 2);
  return `${json.replace(LONE_SURROGATE_ESCAPE, (escape) => (escape === "\\\\" ? escape : "\ufffd"))}\n`;
}

const WRITERS = {
  html: async () => (await import("./html")).htmlExport,
  markdown: async () => (await import("./markdown")).markdownExport,
  json: () => jsonExport,
};

/** Masks first: a secret that has been cut in two is no longer recognised. */
export async function exportDocument(whole: Transcript, { format, mask = true }: ExportOptions): Promise<ExportedText> {
  // A warning quotes the first characters of a bad line, which is just such a cut.
  const transcript = { ...whole, stats: { ...whole.stats, warnings: mask ? [] : whole.stats.warnings } };
  const masked = mask ? maskSecrets(transcript) : undefined;
  const summary = masked ? { maskedSecrets: masked.count } : {};
  const write = await WRITERS[format]();
  const shown = masked?.value ?? transcript;
  // A command may well pass the session's id as a token, and the export must still say whose it is.
  return { text: write({ ...shown, session: { ...shown.session, id: whole.session.id } }, summary), ...summary };
}
