import { agentLabel } from "../../model/agent-labels";
import type { Diagnosis, FolderReport, GitReport, RepositoryReport } from "../../model/answers";
import type { ArchiveReport } from "../../model/archive";
import { groupBy } from "../../model/collections";
import { formatBytes, formatCount, plural } from "../format";
import { paragraphs } from "../joined";
import { terminalLine } from "../terminal-text";
import { formatFields, formatTable } from "./table";

const WARNINGS_SHOWN = 50;
const NOTHING_FOUND =
  "No folder has a session. If your transcripts are elsewhere, add their folder with the setting\nbackstory.transcriptFolders, or with --transcripts on the command line.";

/** An agent has many possible places. Those that are not there get one row, and only if none is. */
function foldersText(folders: readonly FolderReport[], width: number): string {
  const rows = [...groupBy(folders, ({ agent }) => agent)].flatMap(([agent, own]) => {
    const shown = own.filter(({ exists }) => exists || !agent);
    const others = own.length > 1 ? ` and ${plural(own.length - 1, "other place")}` : "";
    return shown.length > 0 ? shown : { ...own[0], path: own[0].path + others };
  });
  return formatTable(
    rows,
    [
      { heading: "Folder", cell: (folder) => folder.path, cut: "start" },
      { heading: "Agent", cell: ({ agent }) => (agent ? agentLabel(agent) : "any") },
      { heading: "Files", cell: ({ exists, files }) => (exists ? formatCount(files) : "not found"), align: "right" },
      { heading: "Sessions", cell: ({ exists, sessions }) => (exists ? formatCount(sessions) : ""), align: "right" },
    ],
    width,
  );
}

function unknownTypesText(counts: Record<string, number>): string {
  const lines = Object.entries(counts).map(([type, count]) => `  ${terminalLine(type)} (${formatCount(count)})`);
  return ["Records of unknown types, which may mean that a format has changed:", ...lines].join("\n");
}

function warningsText(warnings: readonly string[]): string {
  if (warnings.length === 0) return "No problems found.";
  const lines = warnings.slice(0, WARNINGS_SHOWN).map((warning) => `  ${terminalLine(warning)}`);
  const rest = warnings.length - lines.length;
  if (rest > 0) lines.push(`  and ${formatCount(rest)} more, which \`backstory doctor --json\` lists`);
  return [`${plural(warnings.length, "warning")}:`, ...lines].join("\n");
}

const archiveText = ({ isOn, transcripts, bytes }: ArchiveReport) =>
  `${plural(transcripts, "transcript")} (${formatBytes(bytes)})${isOn ? "" : ", turned off"}`;

const gitText = ({ path, version }: GitReport) => (path ? `${path} (${version ?? "does not run"})` : "not available");

function repositoryText({ root, problem, isShallow, isPartial }: RepositoryReport): string {
  const findings = [
    problem ? "git cannot read it" : "git can read it",
    isShallow && "shallow: old commits are missing",
    isPartial && "partial: old versions of files may be missing",
  ];
  return `${root} (${findings.filter(Boolean).join("; ")})`;
}

export function diagnosisText({ folders, store, archive, git, ...stats }: Diagnosis, width: number): string {
  const repositories = git?.repositories ?? [];
  const gitProblems = [git, ...repositories].flatMap((report) => report?.problem ?? []);
  return paragraphs(
    folders && foldersText(folders, width),
    formatFields([
      ["Store", store && `${store.path} (${formatBytes(store.bytes)})`],
      ["Archive", archive && archiveText(archive)],
      ["Excluded", archive?.excludedProjects.join(", ") || undefined],
      ["Git", git && gitText(git)],
      ...repositories.map((one): [string, string] => ["Repository", repositoryText(one)]),
      ["Lines", formatCount(stats.totalLines)],
      ["Skipped lines", formatCount(stats.skippedLines)],
      ["Orphaned calls", formatCount(stats.orphanedToolCalls)],
    ]),
    stats.unknownRecordTypes && unknownTypesText(stats.unknownRecordTypes),
    warningsText([...gitProblems, ...stats.warnings]),
    folders?.every(({ sessions }) => sessions === 0) && NOTHING_FOUND,
  );
}
