import { agentLabel } from "../../model/agent-labels";
import type { Diagnosis, FolderReport, GitReport, RepositoryReport } from "../../model/answers";
import type { ArchiveReport } from "../../model/archive";
import { groupBy } from "../../model/collections";
import type { OriginReport } from "../../model/team";
import { type Unread, unreadWarning } from "../../model/unread";
import { formatBytes, formatCount, plural } from "../format";
import { paragraphs } from "../joined";
import { unfetchedText } from "../team-wording";
import { terminalLine } from "../terminal-text";
import { unreadLines } from "../unread-wording";
import { formatFields, formatTable } from "./table";

const WARNINGS_SHOWN = 50;

/** The next steps, which differ between the command line and the editor. */
export interface Remedies {
  addFolder: string;
  mendFolder: string;
  includeProject: string;
  /** Follows "and 3 more". */
  moreWarnings: string;
}

const IN_TERMINAL: Remedies = {
  addFolder: "add their folder with --transcripts",
  mendFolder: "Check the spelling of --transcripts",
  includeProject: "`backstory exclude --clear FOLDER` includes it again",
  moreWarnings: ", which `backstory doctor --json` lists",
};

/** Why sessions that the user expects may be missing, each reason with its next step. */
function reasonsText({ folders = [], origins = [], unfetched = [], leftOut }: Diagnosis, remedies: Remedies): string {
  const isExcluded = leftOut !== undefined && leftOut.excludedHere.length > 0;
  const reasons = [
    ...(isExcluded ? [`This project is excluded, so its sessions are not read.\n${remedies.includeProject}.`] : []),
    ...(leftOut?.missingFolders ?? []).map(
      (folder) => `The transcript folder ${terminalLine(folder)} does not exist.\n${remedies.mendFolder}.`,
    ),
    ...unfetched.map((one) => terminalLine(unfetchedText(one))),
  ];
  if (reasons.length > 0 || folders.length === 0 || [...folders, ...origins].some(({ sessions }) => sessions > 0)) {
    return paragraphs(...reasons);
  }
  const apart = [leftOut?.forgotten && "that were forgotten", leftOut?.excluded && "of excluded projects"].filter(
    Boolean,
  );
  const exception = apart.length > 0 ? `, apart from any ${apart.join(" or ")}` : "";
  return `No folder has a session${exception}.\nIf your transcripts are elsewhere, ${remedies.addFolder}.`;
}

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

function originsText(origins: readonly OriginReport[], width: number): string {
  return formatTable(
    origins,
    [
      { heading: "Origin", cell: ({ name }) => name, cut: "end" },
      { heading: "Author", cell: ({ author }) => author, cut: "end" },
      { heading: "Sessions", cell: ({ sessions }) => formatCount(sessions), align: "right" },
      { heading: "Also elsewhere", cell: ({ copies }) => (copies > 0 ? formatCount(copies) : ""), align: "right" },
      { heading: "In", cell: ({ carrier }) => carrier, cut: "start", optional: true },
    ],
    width,
  );
}

function unreadText(unread: readonly Unread[]): string {
  const all = unreadLines(unread);
  const lines = all.slice(0, 2 * WARNINGS_SHOWN).map((line) => `  ${line}`);
  if (all.length > lines.length) lines.push("  and more");
  return ["Not read, so sessions may be missing:", ...lines].join("\n");
}

/** Those that the list of what is not read does not give. */
export function otherWarnings({ warnings, unread = [] }: Diagnosis): string[] {
  const told = new Set(unread.map(unreadWarning));
  return warnings.filter((warning) => !told.has(warning));
}

function unknownTypesText(counts: Record<string, number>): string {
  const lines = Object.entries(counts).map(([type, count]) => `  ${terminalLine(type)} (${formatCount(count)})`);
  return ["Records of unknown types, which may mean that a format has changed:", ...lines].join("\n");
}

function warningsText(warnings: readonly string[], remedies: Remedies): string {
  const lines = warnings.slice(0, WARNINGS_SHOWN).map((warning) => `  ${terminalLine(warning)}`);
  const rest = warnings.length - lines.length;
  if (rest > 0) lines.push(`  and ${formatCount(rest)} more${remedies.moreWarnings}`);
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

export function diagnosisText(diagnosis: Diagnosis, width: number, remedies = IN_TERMINAL): string {
  const { folders, origins, store, archive, git, leftOut, ...stats } = diagnosis;
  const repositories = git?.repositories ?? [];
  const gitProblems = [git, ...repositories].flatMap((report) => report?.problem ?? []);
  const warnings = [...gitProblems, ...otherWarnings(diagnosis)];
  const reasons = reasonsText(diagnosis, remedies);
  const verdict = stats.unknownRecordTypes ? "Nothing else was found." : "No problems found.";
  return paragraphs(
    stats.unread && unreadText(stats.unread),
    reasons,
    folders && foldersText(folders, width),
    origins && originsText(origins, width),
    formatFields([
      ["Store", store && `${store.path} (${formatBytes(store.bytes)})`],
      ["Archive", archive && archiveText(archive)],
      ["Retention", archive?.retentionDays ? plural(archive.retentionDays, "day") : undefined],
      ["Excluded", archive?.excludedProjects.join(", ") || undefined],
      ["Forgotten", leftOut?.forgotten ? plural(leftOut.forgotten, "session") : undefined],
      ["Git", git && gitText(git)],
      ...repositories.map((one): [string, string] => ["Repository", repositoryText(one)]),
      ["Lines", formatCount(stats.totalLines)],
      ["Skipped lines", formatCount(stats.skippedLines)],
      ["Orphaned calls", formatCount(stats.orphanedToolCalls)],
    ]),
    stats.notes?.map((note) => terminalLine(note)).join("\n"),
    stats.unknownRecordTypes && unknownTypesText(stats.unknownRecordTypes),
    warnings.length > 0 ? warningsText(warnings, remedies) : !reasons && !stats.unread && verdict,
  );
}
