import fs from "node:fs";
import path from "node:path";
import { isAgentsFile, readerNamed } from "../../agents/agents";
import type { LeftOut } from "../../model/absence";
import type { Diagnosis, FolderReport } from "../../model/answers";
import { orphanWarning } from "../../model/source";
import { present } from "../../model/text";
import { unreadWarning } from "../../model/unread";
import { gitReport } from "../../repository/git-report";
import { unreadableText } from "../../store/listed-folders";
import type { SessionMarks } from "../../store/session-marks";
import type { SourceRow } from "../../store/sources";
import type { Archiver } from "../archive/archiver";
import type { Context } from "../context";
import type { Indexer } from "../indexing/indexer";
import { unfetchedIn } from "../sharing/hints";
import type { Sync } from "../sync/sync";
import { findUnread, isUnusable, type Searched, UNUSABLE } from "../unread/unread";

/** The parts of the service that are reported on. */
interface Examined extends Searched {
  store: string;
  workspace: readonly string[];
  archiver: Archiver;
  marks: SessionMarks;
  sync: Sync;
}

function bytesUnder(folder: string): number {
  const files = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const stats = files.map((file) => fs.statSync(path.join(folder, file), { throwIfNoEntry: false }));
  return stats.reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0);
}

function archiveReport(
  { index: { archive, exclusions, settings } }: Context,
  archiver: Archiver,
): Diagnosis["archive"] {
  const transcripts = archive.copies().length;
  const bytes = transcripts > 0 ? bytesUnder(archive.folder) : 0;
  return {
    path: archive.folder,
    isOn: archiver.isOn,
    bytes,
    transcripts,
    excludedProjects: exclusions.projects(),
    retentionDays: settings.read().retentionDays,
  };
}

export function leftOut({ index: { exclusions } }: Context, indexer: Indexer, folders: readonly string[]): LeftOut {
  return {
    excludedHere: exclusions.projectsHolding(folders),
    excluded: exclusions.projects().length,
    forgotten: exclusions.forgottenMarks().length,
    missingFolders: indexer.machine.roots
      .filter(({ agent, exists, problem }) => !agent && !exists && problem === undefined)
      .map((root) => root.path),
  };
}

function sideFilesOf({ path: file, format: name }: SourceRow): string[] {
  const format = readerNamed(name)?.format;
  try {
    return [...(format?.sideFiles?.(file) ?? []), ...(format?.keptWith?.(file) ?? [])].map((side) =>
      typeof side === "string" ? side : side.path,
    );
  } catch {
    // A transcript that cannot be read has a warning of its own.
    return [];
  }
}

/** In a folder that the user named every file is tried, also those that an agent keeps beside its transcripts. */
function withoutSideFiles(sources: SourceRow[]): SourceRow[] {
  const isUnknown = ({ format }: SourceRow) => format === undefined;
  const rest = sources.filter((source) => !(isUnknown(source) && isAgentsFile(source.path)));
  const folders = new Set(rest.filter(isUnknown).flatMap((source) => source.folders));
  const neighbours = rest.filter((source) => source.part === "" && source.folders.some((id) => folders.has(id)));
  const sideFiles = new Set(neighbours.flatMap(sideFilesOf));
  return rest.filter((source) => !(isUnknown(source) && sideFiles.has(source.path)));
}

function warningsOf({ path: file, part, stats }: SourceRow): string[] {
  const warnings = isUnusable(stats) ? [UNUSABLE, ...stats.warnings] : stats.warnings;
  return warnings.map((warning) => `${file}${part ? ` (${part})` : ""}: ${warning}`);
}

const takenIdWarning = ({ id, origin }: { id: string; origin: string }) =>
  `${origin}: its session ${id} has the id of one of yours, and was set aside`;

function unknownTypesOf(sources: readonly SourceRow[]): Diagnosis["unknownRecordTypes"] {
  const counts: Record<string, number> = {};
  for (const { agent = "", stats } of sources) {
    for (const [type, count] of Object.entries(stats.unknownTypes ?? {})) {
      counts[`${agent}: ${type}`] = (counts[`${agent}: ${type}`] ?? 0) + count;
    }
  }
  return Object.keys(counts).length > 0 ? counts : undefined;
}

export async function doctor(
  examined: Examined,
  context: Context,
  id: string | undefined,
  archiveProblems: string[] = [],
): Promise<Diagnosis> {
  const { store, workspace, indexer, archiver, marks, sync } = examined;
  const { index, catalog, places, git } = context;
  const only = id === undefined ? undefined : catalog.require(id);
  const sources = withoutSideFiles(index.sources.all(indexer.folderIds.all, only?.row));
  const orphans = index.moments.unansweredCalls(only ? [only.row] : catalog.rows({}));
  catalog.load(sources.flatMap(({ session }) => session ?? []));
  const folders = indexer.machine.roots.map(({ id: folderId, path: folder, agent, exists }) => {
    const held = sources.filter((source) => source.folders.includes(folderId));
    const rows = held.flatMap(({ session }) => catalog.at(session ?? 0) ?? []);
    return present<FolderReport>({
      path: folder,
      agent: agent?.id,
      exists,
      files: held.filter(({ part }) => part === "").length,
      sessions: new Set(rows).size,
    });
  });
  const origins = only ? [] : index.originSessions.reports();
  const unfetched = only ? [] : await unfetchedIn(context, workspace);
  const unreadable = only ? [] : indexer.unreadable();
  const unread = only ? [] : findUnread(examined);
  const notes = unreadable.flatMap((entry) => (entry.isExpected ? `${entry.path}: ${entry.why}` : []));
  return present<Diagnosis>({
    totalLines: sources.reduce((sum, { stats }) => sum + stats.totalLines, 0),
    skippedLines: sources.reduce((sum, { stats }) => sum + stats.skippedLines, 0),
    orphanedToolCalls: orphans.length,
    warnings: [
      // Several of these can tell of one unreadable file.
      ...new Set([
        ...unread.map(unreadWarning),
        ...(only
          ? sources.flatMap(
              ({ path: file, stats }) => stats.unread?.map((why) => unreadWarning({ path: file, why })) ?? [],
            )
          : []),
        ...unreadable.flatMap((entry) => (entry.isExpected ? [] : unreadableText(entry))),
        ...((only ? undefined : sync.report()?.problems) ?? []),
        ...(only ? [] : marks.problems()),
        ...archiveProblems,
        ...index.originSessions.underOwnIds(only?.row).map(takenIdWarning),
        ...sources.flatMap(warningsOf),
      ]),
      ...orphans.map((orphan) => `${orphan.path}: ${orphanWarning(orphan.callId)}`),
    ],
    unread: unread.length > 0 ? unread : undefined,
    notes: notes.length > 0 ? notes : undefined,
    unknownRecordTypes: unknownTypesOf(sources),
    folders: only ? undefined : folders,
    origins: origins.length > 0 ? origins : undefined,
    unfetched: unfetched.length > 0 ? unfetched : undefined,
    store: only ? undefined : { path: store, bytes: bytesUnder(store) },
    archive: only ? undefined : archiveReport(context, archiver),
    leftOut: only ? undefined : leftOut(context, indexer, workspace),
    git: only
      ? undefined
      : await gitReport(git, [...new Set(places.workspaceCheckouts().map(({ root }) => path.normalize(root)))]),
  });
}
