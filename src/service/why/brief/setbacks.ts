// The edits of a file that the person rejected, or had undone.
import { groupBy } from "../../../model/collections";
import { isTreeAction } from "../../../model/git-actions";
import type { StoredChange } from "../../../model/indexed";
import { withoutSpace } from "../../../model/text";
import type { Setback } from "../../../model/why/brief";
import { markedLinesOf } from "../../../model/why/excerpt";
import type { AccessRow } from "../../../store/accesses";
import type { Context } from "../../context";
import { type Write, writesAmong } from "../../questions/writes";
import { distinctiveLines, rejectedEdits, undoingCall } from "../attempts";
import type { EditReasons } from "../edit-reasons";

export type FoundSetback = Omit<Setback, "session" | "eventId"> & { row: AccessRow };

/** With this share of an edit's lines, another edit or a text is taken to have the same change. */
const MOST_OF = 0.8;

/** The telling lines that an edit brought and took away. One that it only moved or indented is in neither. */
function netLinesOf(change: StoredChange): { added: string[]; removed: string[] } {
  const plus = new Set(distinctiveLines(change, "+"));
  const minus = new Set(distinctiveLines(change, "-"));
  return { added: [...plus].filter((line) => !minus.has(line)), removed: [...minus].filter((line) => !plus.has(line)) };
}

const hasMostOf = (lines: readonly string[], others: ReadonlySet<string>) =>
  lines.length > 0 && lines.filter((line) => others.has(line)).length >= lines.length * MOST_OF;

/** Its first telling line. */
function sampleOf(change: StoredChange): string | undefined {
  const { added, removed } = netLinesOf(change);
  const [mark, [first]] = added.length > 0 ? ["+", added] : ["-", removed];
  const lines = markedLinesOf(change).flat();
  const line =
    lines.find((one) => one.startsWith(mark) && withoutSpace(one.slice(1)) === first) ??
    lines.find((one) => /^[+-].*[\p{L}\p{N}]/u.test(one));
  return line && line.charAt(0) + line.slice(1).trim();
}

class SetbackFinder {
  private readonly writesBySession: Map<number, Write[]>;
  private readonly net = new Map<Write, ReturnType<typeof netLinesOf>>();

  constructor(
    private readonly context: Context,
    private readonly reasons: EditReasons,
    private readonly accesses: readonly AccessRow[],
    private readonly today: ReadonlySet<string>,
  ) {
    const writes = writesAmong(context, accesses).filter(({ row }) => row.outcome === "ok");
    this.writesBySession = groupBy(writes, ({ row }) => row.session);
    for (const write of writes) this.net.set(write, netLinesOf(write));
  }

  rejected(): FoundSetback[] {
    const changes = new Map(rejectedEdits(this.context, this.accesses).map(({ row, change }) => [row, change]));
    return this.accesses
      .filter(({ write, outcome }) => write && outcome === "rejected")
      .map((row) => {
        const change = changes.get(row);
        const isMadeLater = change !== undefined && this.isMadeLater(row, change);
        const words = this.reasons.saidAfter(row);
        return { kind: "rejected", row, words, sample: change && sampleOf(change), isMadeLater };
      });
  }

  /** An agent also takes back its own trials, so only an undoing that answers the person counts. */
  undone(): FoundSetback[] {
    return [...this.net].flatMap(([write, { added }]): FoundSetback | [] => {
      // To see a new test fail, an agent takes its fix out and puts it back.
      if (hasMostOf(added, this.today) || this.isMadeLater(write.row, write)) return [];
      const undoing = this.reversalOf(write) ?? this.discardOf(write);
      const words = undoing === undefined ? undefined : this.reasons.saidToUndo(write.row, undoing);
      return words ? { kind: "undone", row: write.row, words, sample: sampleOf(write), isMadeLater: false } : [];
    });
  }

  private writesAfter({ session, event }: AccessRow) {
    const later = this.writesBySession.get(session)?.filter(({ row }) => row.event > event) ?? [];
    return later.map((write) => ({ event: write.row.event, added: [], removed: [], ...this.net.get(write) }));
  }

  private isMadeLater(row: AccessRow, change: StoredChange): boolean {
    const { added, removed } = netLinesOf(change);
    const later = this.writesAfter(row);
    // All of it: the one line that differs may be what the person objected to.
    const [side, lines] = added.length > 0 ? (["added", added] as const) : (["removed", removed] as const);
    const made = new Set(later.flatMap((one) => one[side]));
    return lines.length > 0 && lines.every((line) => made.has(line));
  }

  /** The session's later edit that is this one backwards. */
  private reversalOf(write: Write): number | undefined {
    const { added = [], removed = [] } = this.net.get(write) ?? {};
    const mirrors = (own: string[], others: string[]) =>
      own.length + others.length === 0 || (hasMostOf(own, new Set(others)) && hasMostOf(others, new Set(own)));
    if (added.length + removed.length === 0) return undefined;
    return this.writesAfter(write.row).find((later) => mirrors(added, later.removed) && mirrors(removed, later.added))
      ?.event;
  }

  /** What was committed or stashed first is not lost when git clears the working tree. */
  private discardOf({ row }: Write): number | undefined {
    const discard = undoingCall(this.context, row);
    if (discard === undefined) return undefined;
    const isKept = this.context.index
      .gitCalls(row.session)
      .filter(({ event }) => event > row.event && event <= discard)
      .some(({ actions }) => actions.filter(isTreeAction).some(({ kind }) => kind === "save" || kind === "stash"));
    return isKept ? undefined : discard;
  }
}

const rankOf = ({ kind, words, isMadeLater }: FoundSetback) =>
  !words ? 3 : isMadeLater ? 2 : kind === "undone" ? 1 : 0;

/** Refusals that have a reason and stood come first, the newest of them first. Edits that got one answer count as one. */
export function setbacksOf(
  context: Context,
  reasons: EditReasons,
  accesses: readonly AccessRow[],
  lines: readonly string[],
): FoundSetback[] {
  const finder = new SetbackFinder(context, reasons, accesses, new Set(lines.map(withoutSpace)));
  const all = [...finder.rejected(), ...finder.undone()];
  return [...groupBy(all, ({ row, words }) => `${row.session} ${words ?? row.event}`).values()]
    .map(([first]) => first)
    .sort((a, b) => rankOf(a) - rankOf(b) || (b.row.time ?? 0) - (a.row.time ?? 0));
}
