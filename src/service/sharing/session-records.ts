// A session's own events as the records of one level. They are not yet masked.
import { groupBy } from "../../model/collections";
import { withRecordedCosts } from "../../model/analytics/running-cost";
import { type FileTouch, isSaid, type SessionEvent, type ToolCall } from "../../model/events";
import { branchesWorkedOn } from "../../model/session-groups";
import type { SharedCall, SharedFile, SharedMessage, SharedRecord, SharedUsage } from "../../model/shared-format";
import type { ShareLevel } from "../../model/sharing";
import { timestampOf } from "../../model/text";
import { inTimeOrder } from "../../model/timeline/order";
import { childOf } from "../../repository/disk";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import { sha256 } from "../../store/sha256";
import type { Context } from "../context";
import { readMoments } from "../read-back";
import { EditReasons, longestTextIn } from "../why/edit-reasons";
import { committedEdits } from "./committed-edits";
import type { GitEvidence } from "./git-evidence";
import { pathsNamedBy } from "./named-paths";
import { explanationsOf, optionsMeantBy } from "./quotations";
import { RepositoryNames } from "./repository-names";
import { answersIn, type CallContent, SharedCalls } from "./shared-calls";

/** 48 bits tell one session's events apart. An agent's own id may have text in it. */
const ID_LENGTH = 12;

/** Why one session cannot be shared, which says nothing of the others. */
export class Unshareable extends Error {}

export class SessionRecords {
  readonly names: RepositoryNames;
  /** Every path that its calls name, as recorded. */
  readonly paths = new Set<string>();
  /** The calls that name something private. */
  readonly withheld = new Set<ToolCall>();
  private readonly calls: SharedCalls;
  private readonly reasons: EditReasons;
  private readonly writes: Map<number, AccessRow[]>;
  private committed = new Map<FileTouch, SharedFile>();
  private lastReply = "";

  constructor(
    private readonly context: Context,
    private readonly entry: StoredSession,
    private readonly evidence: GitEvidence,
    private readonly level: ShareLevel,
  ) {
    this.names = new RepositoryNames(context.places, evidence.checkout, entry.origin);
    this.calls = new SharedCalls(this.names, evidence, entry.session.cwd);
    this.reasons = new EditReasons(context);
    const writes = context.index.accesses.ofSession(entry.row).filter(({ write }) => write);
    this.writes = groupBy(writes, ({ event }) => event);
  }

  /** A session that only reached in from another repository has that one's branches. */
  get isAtHome(): boolean {
    const { cwd, gitRoot } = this.entry.session;
    return this.names.nameOf(cwd ?? gitRoot) !== undefined;
  }

  /** In time order, so that a session that goes on adds records at the end. */
  async all(): Promise<SharedRecord[]> {
    const { index } = this.context;
    const { row, session } = this.entry;
    const moments = inTimeOrder(index.moments.ofSession(row)).filter(({ inherited }) => !inherited);
    const events = readMoments(this.context, moments);
    if (events.length < moments.length) {
      throw new Unshareable("its transcript has changed or cannot be read; try again");
    }
    const calls = events.filter((event) => event.kind === "tool");
    await this.findPrivateCalls(calls);
    this.committed = await committedEdits(calls, this.names, this.evidence);

    const branches = index.branchesAt(moments.map((moment) => moment.row));
    const usages = this.usages().reverse();
    const records: SharedRecord[] = [];
    let lastBranch: string | undefined;
    moments.forEach((moment, at) => {
      const event = events[at];
      if (!event) return;
      const name = branches.get(moment.row) ?? branchesWorkedOn(session)[0];
      const isEarlier = (usage: SharedUsage | undefined) => usage && (usage.time ?? "") < (event.timestamp ?? "");
      while (isEarlier(usages.at(-1))) records.push(...usages.splice(-1));
      if (name !== undefined && name !== lastBranch && this.isAtHome) records.push({ type: "branch", name });
      lastBranch = name;
      records.push(...(event.kind === "tool" ? this.ofCall(event, moment.row, events[at + 1]) : this.ofMessage(event)));
    });
    return [...records, ...usages.reverse()];
  }

  private async findPrivateCalls(calls: readonly ToolCall[]): Promise<void> {
    const { names, evidence } = this;
    const onDisk = (path: string) => {
      const name = names.nameOf(path);
      return name === undefined ? undefined : childOf(evidence.checkout.root, name);
    };
    const named = new Map(calls.map((call) => [call, pathsNamedBy(call, this.entry.session.cwd, onDisk)]));
    for (const paths of named.values()) for (const path of paths) this.paths.add(path);
    await evidence.learnIgnored([...this.paths].flatMap((path) => names.nameOf(path) ?? []));
    for (const [call, paths] of named) if (paths.some((path) => this.calls.isPrivate(path))) this.withheld.add(call);
  }

  private hashed(id: string): string {
    return sha256(`${this.entry.session.id}\n${id}`).slice(0, ID_LENGTH);
  }

  private common({ id, timestamp, subagent }: SessionEvent) {
    return { id: this.hashed(id), time: timestamp, subagent: subagent && this.hashed(subagent) };
  }

  /** A running cost is not shared as it is: in a fork it covers the parent, whom the reader may not have. */
  private usages(): SharedUsage[] {
    const own = this.context.index.efforts.ownEvents(this.entry.row);
    const all = own ? withRecordedCosts(own.events, own.frame).map(({ facts }) => facts) : [];
    const usages = all.filter(({ kind }) => kind === "usage");
    return usages.map((usage, at) => {
      const { time, subagent, model, input, cacheRead, cacheWrite, cacheWriteHour, output, costUsd } = usage;
      return {
        type: "usage",
        time: timestampOf(time),
        subagent: subagent && this.hashed(subagent),
        model,
        input,
        cacheRead,
        cacheWrite,
        cacheWriteHour,
        output,
        costUsd,
        isTotal: usage.isTotal && true,
        isFast: usage.isFast && true,
        // What shows that tokens are missing may not be shared, so the last usage says it for all.
        isPartial: at === usages.length - 1 ? this.entry.session.hasPartialTokens : undefined,
      };
    });
  }

  private ofMessage(event: Exclude<SessionEvent, ToolCall>): SharedMessage[] {
    const { kind, text, subagent } = event;
    // What an agent injects has files from anywhere in it: attachments, and the person's own instructions.
    if (kind === "context" || this.level === "lines") return [];
    const model = "model" in event ? event.model : undefined;
    const approves = "approves" in event ? event.approves : undefined;
    const message: SharedMessage = { type: kind, ...this.common(event), model, text, approves };
    if (this.level === "full") return [message];

    if (subagent !== undefined) return [];
    if (kind === "reply") this.lastReply = text;
    if (!isSaid(kind)) return [];
    const options = optionsMeantBy(text, this.lastReply);
    this.lastReply = "";
    return [...this.quotedBefore(event, options), message];
  }

  private ofCall(call: ToolCall, row: number, next: SessionEvent | undefined): SharedRecord[] {
    const { level, calls } = this;
    const record = (content: CallContent): SharedCall => ({
      type: "call",
      ...this.common(call),
      model: call.model,
      tool: call.name,
      kind: call.toolKind,
      outcome: call.outcome,
      ...(level === "full" && { durationMs: call.durationMs, spawned: call.spawned && this.hashed(call.spawned) }),
      ...content,
    });
    if (level === "full" && !this.withheld.has(call)) return [record(calls.whole(call))];

    const isApproved = next?.kind === "feedback" && !!next.approves && call.toolKind === "other";
    const asked = level === "lines" ? undefined : isApproved ? { input: longestTextIn(call.input) } : answersIn(call);
    const content = { ...asked, ...calls.results(call, this.committed) };
    if (level === "full") return [record({ withheld: true, ...content })];
    if (!asked && !content.files && !content.git) return [];
    return [...(level === "prompts" ? this.explanationOf(call, row, content) : []), record(content)];
  }

  private explanationOf(call: ToolCall, row: number, { files = [] }: CallContent): SharedMessage[] {
    const leaves = (write: AccessRow) => files.some(({ path }) => path === this.names.nameOf(write.path));
    const writes = (this.writes.get(row) ?? []).filter(leaves);
    const changes = this.context.index.accesses.changesOf(writes);
    const quotations = writes.flatMap((write) => {
      const change = changes.get(write.id);
      return change ? explanationsOf(this.reasons, write, change) : [];
    });
    return this.quotedBefore(call, quotations);
  }

  /** As a reply that comes just before the event. */
  private quotedBefore(event: SessionEvent, quotations: readonly string[]): SharedMessage[] {
    const text = [...new Set(quotations)].join("\n\n");
    return text ? [{ type: "reply", ...this.common({ ...event, id: `${event.id}\nquoted` }), text }] : [];
  }
}
