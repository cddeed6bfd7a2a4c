// Reads the conversation around edits, for what the person asked and what the agent said of each.
import type { BlameRange } from "../../model/blame";
import { entryOf, memo } from "../../model/collections";
import { isSaid, type SessionEvent } from "../../model/events";
import type { StoredChange } from "../../model/indexed";
import { isContinuation } from "../../model/prompts";
import { oneLine, present } from "../../model/text";
import { branchesOf, inReadingOrder, type Moment } from "../../model/timeline/order";
import { askOf, type Request } from "../../model/why/ask";
import { markedLinesOf } from "../../model/why/excerpt";
import { explanationOf, type WordsAround } from "../../model/why/explanation";
import type { Focus, Sections } from "../../model/why/sections";
import type { EditReason } from "../../model/why/story";
import { termsOf, Topic, type TurnEdit, turnEditOf } from "../../model/why/topic";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";
import { readEvents } from "../read-back";

/** Limits on work in a turn of hours. What lies further from an edit is about something else. */
const REACH = { messages: 60, edits: 25, requests: 30 };
const LONGEST_RESPONSE = 300;

const isWords = ({ kind }: Moment) => kind === "reply" || kind === "thinking";
const isRequest = ({ kind, subagent }: Moment) => isSaid(kind) && subagent === undefined;
const hasWritten = ({ writes, outcome }: Moment) => writes && outcome === "ok";

const ASKS_TO_UNDO = /\b(?:revert|undo|roll ?back|(?:put|change|switch) (?:it|that|this|them) back)\b/i;

const editOf = (path: string, change: StoredChange) =>
  turnEditOf(
    path,
    markedLinesOf(change).flatMap((hunk) => hunk.filter((line) => /^[+-]/.test(line))),
  );

/** A plan, or a subagent's brief: whatever the tool calls it, it is the longest text of its input. */
export function longestTextIn(input: unknown): string {
  const texts = typeof input === "object" && input !== null ? Object.values(input) : [input];
  return texts.reduce<string>((best, one) => (typeof one === "string" && one.length > best.length ? one : best), "");
}

/** One session's events in reading order. Each text is read when it is first needed. */
class Conversation {
  private readonly moments: Moment[];
  private readonly places: Map<number, number>;
  private readonly events = new Map<number, SessionEvent | undefined>();
  private readonly writes: AccessRow[];
  private readonly edits = new Map<number, TurnEdit>();
  private readonly surroundings = new Map<number, ReturnType<Conversation["surroundingsOf"]>>();
  private readonly termsIn = memo(termsOf);

  constructor(
    private readonly context: Context,
    session: number,
  ) {
    this.moments = inReadingOrder(branchesOf(context.index.moments.ofSession(session)));
    this.places = new Map(this.moments.map(({ row }, at) => [row, at]));
    this.writes = context.index.accesses.ofSession(session).filter(({ write }) => write);
  }

  reasonOf(row: AccessRow, change: StoredChange, focus: Focus): EditReason {
    const at = this.places.get(row.event);
    if (at === undefined) return {};
    const { edit, others, requests, words } = entryOf(this.surroundings, row.id, () =>
      this.surroundingsOf(row, change, at),
    );
    const topic = new Topic(edit, focus, others, this.termsIn);
    const ask = askOf(requests, topic);
    return present<EditReason>({ ask, explanation: explanationOf(words, topic, ask) });
  }

  /** The first thing that the person said after this event. Once the agent has worked on, it is about something else. */
  saidAfter(event: number): string | undefined {
    const [own, ...later] = this.moments.slice(this.places.get(event) ?? Infinity);
    // A subagent's results may be recorded after its next calls.
    if (own?.subagent !== undefined && later.every(({ time }) => time !== undefined))
      later.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
    const isAnswer = (moment: Moment) => isRequest(moment) || moment.kind === "feedback";
    const isOwnThread = ({ subagent }: Moment) => subagent === undefined || subagent === own?.subagent;
    const next = later.filter(isOwnThread).find((moment) => isAnswer(moment) || hasWritten(moment));
    const text = next && isAnswer(next) && !next.approves ? this.shortTextOf(next) : undefined;
    return text && !isContinuation(text) ? text : undefined;
  }

  /** As `saidBetween`, but only if the later event is the agent's first change after those words, or they ask for it. */
  saidToUndo(first: number, last: number): string | undefined {
    const between = this.moments.slice(this.places.get(first) ?? Infinity, this.places.get(last) ?? 0);
    const text = this.saidBetween(first, last);
    const [request, ...since] = between.slice(between.findLastIndex(isRequest));
    const isAtOnce = request?.kind !== "command" && !since.some(hasWritten);
    return text && (isAtOnce || ASKS_TO_UNDO.test(text)) ? text : undefined;
  }

  /** The last thing that the person said between two events. */
  saidBetween(first: number, last: number): string | undefined {
    const between = this.moments.slice(this.places.get(first) ?? Infinity, this.places.get(last) ?? 0);
    return this.shortTextOf(between.findLast(isRequest));
  }

  private surroundingsOf(row: AccessRow, change: StoredChange, at: number) {
    const start = this.moments.findLastIndex((moment, place) => place < at && isRequest(moment));
    const next = this.moments.findIndex((moment, place) => place > at && isRequest(moment));
    const end = next < 0 ? this.moments.length : next;
    return {
      edit: entryOf(this.edits, row.id, () => editOf(row.path, change)),
      others: this.otherEdits(row, start, end),
      requests: this.requestsBefore(at),
      words: this.wordsAround(at, start, end),
    };
  }

  private shortTextOf(moment: Moment | undefined): string | undefined {
    const [text] = this.textsOf(moment ? [moment] : []);
    return text ? oneLine(text, LONGEST_RESPONSE) : undefined;
  }

  private otherEdits(row: AccessRow, start: number, end: number): TurnEdit[] {
    const inTurn = this.writes.filter(({ event }) => {
      const at = this.places.get(event) ?? -1;
      return at > start && at < end;
    });
    const own = inTurn.findIndex(({ id }) => id === row.id);
    const near = inTurn.slice(Math.max(0, own - REACH.edits), own + REACH.edits).filter(({ id }) => id !== row.id);
    const unread = near.filter(({ id }) => !this.edits.has(id));
    const changes = this.context.index.accesses.changesOf(unread);
    for (const { id, path } of unread) {
      const change = changes.get(id);
      if (change) this.edits.set(id, editOf(path, change));
    }
    return near.flatMap(({ id }) => this.edits.get(id) ?? []);
  }

  private wordsAround(at: number, start: number, end: number): WordsAround {
    const { subagent } = this.moments[at] ?? {};
    const inThread = (from: number, to: number) =>
      this.moments.slice(from, to).filter((moment) => moment.subagent === subagent);
    const before = inThread(start + 1, at);
    // A failed try at the edit does not part it from the words that announced it.
    const lastEdit = before.findLastIndex(({ writes, outcome }) => writes && outcome !== "failed");
    const lastCall = before.findLastIndex(({ kind }) => kind === "tool");
    const lastWords = before.findLastIndex(isWords);
    const wordsIn = (from: number, to?: number) =>
      this.textsOf(before.slice(from, to).filter(isWords).slice(-REACH.messages));
    const older = before.slice(0, lastEdit + 1).filter((moment) => isWords(moment) || moment.writes);
    const olderWords = (announces: boolean) =>
      this.textsOf(
        older.filter((one, place) => isWords(one) && older[place + 1]?.writes === announces).slice(-REACH.messages),
      );
    const last = inThread(at, end).findLast((moment) => moment.kind === "tool" || moment.kind === "reply");
    const brief = this.moments.slice(0, at).findLast(({ spawned }) => subagent !== undefined && spawned === subagent);
    return {
      leading: wordsIn(lastCall + 1),
      sinceLastEdit: wordsIn(lastEdit + 1, lastCall + 1),
      earlier: olderWords(false),
      proposal: this.proposalBefore(start),
      beforeOtherEdits: olderWords(true),
      beforeRun:
        lastWords < lastEdit &&
        before.slice(lastWords + 1).every(({ writes, toolKind }) => writes || toolKind === "read")
          ? wordsIn(lastWords, lastEdit)
          : [],
      brief: this.textsOf(brief ? [brief] : [])[0],
      closing: last?.kind === "reply" ? this.textsOf([last])[0] : undefined,
    };
  }

  /** What the request at this place answers: the reply before it, or the call that asked for permission. */
  private proposalBefore(at: number): string | undefined {
    const answers = this.moments[at]?.kind === "feedback" ? "tool" : "reply";
    const moment = this.moments.findLast(
      (one, place) => place < at && one.subagent === undefined && (one.kind === answers || isRequest(one)),
    );
    return moment?.kind === answers && !moment.writes ? this.textsOf([moment])[0] : undefined;
  }

  private requestsBefore(edit: number): Request[] {
    const places = this.moments.flatMap((moment, at) => (at < edit && isRequest(moment) ? at : []));
    return places.slice(-REACH.requests).map((at, index, recent) => {
      const [moment] = this.moments.slice(at, at + 1);
      const mayAsk = ({ toolKind, writes }: Moment) => toolKind === "other" && !writes;
      const calls = () => this.read(this.moments.slice(at, recent[index + 1] ?? edit).filter(mayAsk));
      return {
        text: this.textsOf(moment ? [moment] : [])[0] ?? "",
        approves: moment?.approves,
        isFeedback: moment?.kind === "feedback",
        isAside: moment?.kind === "feedback" && !moment.approves && !this.moments[at - 1]?.writes,
        proposal: () => this.proposalBefore(at),
        answers: () => calls().flatMap((event) => (event.kind === "tool" ? (event.answers ?? []) : [])),
      };
    });
  }

  private textsOf(moments: readonly Moment[]): string[] {
    return this.read(moments).map((event) => (event.kind === "tool" ? longestTextIn(event.input) : event.text));
  }

  private read(moments: readonly Moment[]): SessionEvent[] {
    const unread = moments.map(({ row }) => row).filter((row) => !this.events.has(row));
    const found = unread.length > 0 ? readEvents(this.context, unread) : undefined;
    for (const row of unread) this.events.set(row, found?.get(row));
    return moments.flatMap(({ row }) => this.events.get(row) ?? []);
  }
}

/** It lives for one question, and reads each session's conversation once. */
export class EditReasons {
  private readonly conversations = new Map<number, Conversation>();

  constructor(private readonly context: Context) {}

  /** For these of the edit's lines, or for all that it changed. Empty if the transcript no longer has the edit. */
  of(row: AccessRow, change: StoredChange, focus: Focus = { lines: [] }): EditReason {
    return this.conversationOf(row).reasonOf(row, change, focus);
  }

  /** A range of blame with its reason. It is split where its sections have different reasons. */
  explain(range: BlameRange, row: AccessRow, change: StoredChange, sections: Sections): BlameRange[] {
    const parts: BlameRange[] = [];
    for (const part of sections.partsOf(range)) {
      const reason = this.of(row, change, sections.focusAt(range, part.start));
      const last = parts.at(-1);
      if (last && last.ask === reason.ask && last.explanation === reason.explanation) last.end = part.end;
      else parts.push({ ...range, ...part, ...reason });
    }
    return parts;
  }

  /** What the person said on rejecting this edit. */
  saidAfter(row: AccessRow): string | undefined {
    return this.conversationOf(row).saidAfter(row.event);
  }

  /** What the person said after this edit that led to a later event of its session. */
  saidBetween(row: AccessRow, laterEvent: number): string | undefined {
    return this.conversationOf(row).saidBetween(row.event, laterEvent);
  }

  /** What the person said to have this edit undone by a later event of its session. */
  saidToUndo(row: AccessRow, undoing: number): string | undefined {
    return this.conversationOf(row).saidToUndo(row.event, undoing);
  }

  private conversationOf({ session }: AccessRow): Conversation {
    return entryOf(this.conversations, session, () => new Conversation(this.context, session));
  }
}
