import { existsSync } from "node:fs";
import { type Absence, absenceOf, type SessionCounts } from "../model/absence";
import type { SessionFilter } from "../model/session";
import { plural } from "../report/format";
import { unfetchedText } from "../report/team-wording";
import { terminalLine } from "../report/terminal-text";
import { ownersOf } from "../report/unread-wording";
import type { SessionService } from "../service/session-service";

const NEXT_FOLDER = "`backstory doctor` lists the folders that were searched; --transcripts DIR adds one.";

const widening = ({ all, inScope }: SessionCounts) => (inScope < all ? " --all covers every project." : "");
const otherProjects = ({ all }: SessionCounts) => `--all covers the ${plural(all, "session")} of other projects.`;
const forgetting = ({ forgotten }: SessionCounts) => `You have had Backstory forget ${plural(forgotten, "session")}`;

const REASONS: Record<Absence, (counts: SessionCounts) => string> = {
  filtered: (counts) =>
    `No session passes these filters, out of ${plural(counts.inScope, "session")}.${widening(counts)}`,
  excluded: ({ excludedHere: [project = ""] }) =>
    `This project is excluded, so its sessions are not read. \`backstory exclude --clear "${project}"\` includes it again.`,
  notFetched: ({ unfetched = [] }) => `No sessions here yet. ${unfetched.map((one) => unfetchedText(one)).join(" ")}`,
  missingFolder: ({ missingFolders }) =>
    `No sessions here, and ${missingFolders.join(", ")} does not exist. ${NEXT_FOLDER}`,
  forgottenHere: (counts) => `No sessions here. ${forgetting(counts)}, here or elsewhere. ${otherProjects(counts)}`,
  elsewhere: (counts) => `No sessions here. ${otherProjects(counts)}`,
  forgotten: (counts) => `No sessions are left. ${forgetting(counts)}, for good. ${NEXT_FOLDER}`,
  othersExcluded: ({ excluded }) =>
    `No sessions found outside ${plural(excluded, "excluded project")}, which \`backstory exclude\` lists. ${NEXT_FOLDER}`,
  noTranscripts: () => `No sessions found. ${NEXT_FOLDER}`,
};

async function whyEmpty(service: SessionService, filter: SessionFilter, unmatched?: string): Promise<string> {
  const counts = await service.countSessions(filter);
  const absence = absenceOf(counts);
  if (absence === undefined) {
    if (filter.limit === 0 || unmatched === undefined) return "No sessions to show.";
    const lookedIn = `Looked in ${plural(counts.passing, "session")}.${widening(counts)}`;
    const hints = (await service.unfetched(filter.workspace ?? [])).map((one) => unfetchedText(one));
    return terminalLine([unmatched, lookedIn, ...hints].join(" "));
  }
  // --cwd and --git-root are filters, which name the project themselves.
  const folder = filter.cwd ?? filter.gitRoot;
  if (folder !== undefined && counts.excludedHere.length > 0) return terminalLine(REASONS.excluded(counts));
  const mistyped = folder !== undefined && !existsSync(folder) ? ` ${folder} does not exist: check its spelling.` : "";
  return terminalLine(REASONS[absence](counts) + mistyped);
}

/** Says why a question had no answer, and what to try. `unmatched` is for when there were sessions to look in. */
export async function explainEmpty(
  service: SessionService,
  filter: SessionFilter,
  unmatched?: string,
): Promise<string> {
  const why = await whyEmpty(service, filter, unmatched);
  const unread = await service.unread(filter);
  if (unread.length === 0) return why;
  return `${why}\nSessions may be missing: some files of ${terminalLine(ownersOf(unread))} are not read. \`backstory doctor\` says which, and why.`;
}
