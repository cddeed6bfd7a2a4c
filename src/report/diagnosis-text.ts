import { AGENT_LABELS } from "../model/agent-labels";
import type { Diagnosis, FolderReport } from "../model/answers";
import { formatBytes, formatCount, plural } from "./format";
import { formatFields, formatTable, paragraphs } from "./table";
import { terminalLine } from "./terminal-text";

const WARNINGS_SHOWN = 50;

const foldersText = (folders: readonly FolderReport[], width: number) =>
  formatTable(
    folders,
    [
      { heading: "Folder", cell: (folder) => folder.path, cut: "start" },
      { heading: "Agent", cell: ({ agent }) => (agent ? (AGENT_LABELS[agent] ?? agent) : "any") },
      { heading: "Files", cell: ({ exists, files }) => (exists ? formatCount(files) : "not found"), align: "right" },
      { heading: "Sessions", cell: ({ exists, sessions }) => (exists ? formatCount(sessions) : ""), align: "right" },
    ],
    width,
  );

function warningsText(warnings: readonly string[]): string {
  if (warnings.length === 0) return "No problems found.";
  const lines = warnings.slice(0, WARNINGS_SHOWN).map((warning) => `  ${terminalLine(warning)}`);
  const rest = warnings.length - lines.length;
  if (rest > 0) lines.push(`  and ${formatCount(rest)} more, which --json lists`);
  return [`${plural(warnings.length, "warning")}:`, ...lines].join("\n");
}

export function diagnosisText({ folders, store, ...stats }: Diagnosis, width: number): string {
  return paragraphs(
    folders && foldersText(folders, width),
    formatFields([
      ["Store", store && `${store.path} (${formatBytes(store.bytes)})`],
      ["Lines", formatCount(stats.totalLines)],
      ["Skipped lines", formatCount(stats.skippedLines)],
      ["Orphaned calls", formatCount(stats.orphanedToolCalls)],
    ]),
    warningsText(stats.warnings),
  );
}
