// Names and pins on all machines. Each change is a file with a clock, and the highest clock stands. A change is always
// later than the one that it replaces, so a computer's wrong time can only decide between two that did not see each other.
import { string } from "../../agents/json";
import { entryOf } from "../../model/collections";
import { messageOf } from "../../model/errors";
import { tidyName, whyNoName } from "../../model/names";
import { compareText } from "../../model/text";
import { hashOfId, type MarkFolder } from "../../store/session-marks";
import type { AgreedMark } from "../../store/sync-state";
import type { Exchange } from "./exchange";
import type { MachineFolder } from "./machine-folder";
import { shortHash } from "./state";

const MARK = /^([0-9a-f]{32})\.(name|pin)\.(\d{1,15})\.json$/;
/** A clock that nothing could pass would fix a name for good. */
const FURTHEST_AHEAD_MS = 10 * 365 * 86_400_000;

type Version = Pick<AgreedMark, "clock" | "machine">;
type MarkFile = Version & { folder: MachineFolder; name: string };

const compare = (a: Version, b: Version) => a.clock - b.clock || compareText(a.machine, b.machine);
const hashOf = (value: unknown) => (value === undefined ? undefined : shortHash(value));

/** All marks of one kind. */
class MarkExchange<Value extends string | true> {
  private readonly values: Map<string, Value>;
  /** By the hash of the session's id, the latest first. */
  private readonly files = new Map<string, MarkFile[]>();

  constructor(
    private readonly exchange: Exchange,
    private readonly kind: "name" | "pin",
    private readonly marks: MarkFolder<Value>,
    private readonly agreed: Map<string, AgreedMark>,
  ) {
    this.values = marks.all().bySession;
    for (const folder of exchange.machines) {
      for (const name of folder.names()) {
        const [, session = "", itsKind, clock] = MARK.exec(name) ?? [];
        if (itsKind !== kind) continue;
        entryOf(this.files, session, () => []).push({ folder, name, clock: Number(clock), machine: folder.writer });
      }
    }
    for (const files of this.files.values()) files.sort((a, b) => compare(b, a));
  }

  /** Whatever has changed the marks here, an older release too. */
  noteOwnChanges(): void {
    const { marks, values } = this;
    for (const sessionId of new Set([...values.keys(), ...this.agreedMarks().map((mark) => mark.sessionId)])) {
      const isDamaged = !values.has(sessionId) && marks.has(sessionId);
      if (this.exchange.index.exclusions.isForgotten(sessionId)) this.agreed.delete(this.keyOf(hashOfId(sessionId)));
      else if (!isDamaged) this.noteValue(sessionId);
    }
  }

  /** Returns whether a mark here has changed. */
  takeOthers(): boolean {
    let hasChanged = false;
    for (const [session, files] of this.files) {
      for (const file of files) {
        const known = this.agreed.get(this.keyOf(session));
        if (known && compare(file, known) <= 0) break;
        try {
          hasChanged = this.take(session, file) || hasChanged;
        } catch (error) {
          this.exchange.skip(file.folder, file.name, messageOf(error));
        }
      }
    }
    return hasChanged;
  }

  /** A session that is not listed may be an excluded project's, so its marks stay here. */
  publish(): void {
    const { own, index } = this.exchange;
    const marks = this.agreedMarks();
    const listed = index.syncedSources.listedAmong(marks.map(({ sessionId }) => sessionId));
    for (const mark of marks) {
      const { sessionId, clock } = mark;
      const session = hashOfId(sessionId);
      const files = this.files.get(session) ?? [];
      const isOwed = mark.machine === own.id && !files.some((file) => compare(file, mark) === 0);
      if (isOwed && !listed.has(sessionId)) continue;
      const fields = { sessionId, value: this.values.get(sessionId) };
      if (isOwed) this.exchange.write(`${session}.${this.kind}.${String(clock)}.json`, fields);
      own.remove(files.filter((file) => file.folder === own && compare(file, mark) < 0).map(({ name }) => name));
    }
  }

  private take(session: string, { folder, name, clock, machine }: MarkFile): boolean {
    const { sessionId, value: given } = folder.read(name);
    if (typeof sessionId !== "string" || hashOfId(sessionId) !== session) throw new Error("it is damaged");
    if (clock > Date.now() + FURTHEST_AHEAD_MS) throw new Error("its time is far in the future");
    const { exclusions, redactions } = this.exchange.index;
    if (exclusions.isForgotten(sessionId)) return false;
    const value = typeof given === "string" ? tidyName(redactions.redactor()?.text(given) ?? given) : given;
    if (!(value === undefined || this.marks.isValue(value)) || whyNoName(string(value) ?? ""))
      throw new Error("it is damaged");
    const hasChanged = value !== this.values.get(sessionId);
    if (hasChanged) this.marks.set(sessionId, value);
    if (value === undefined) this.values.delete(sessionId);
    else this.values.set(sessionId, value);
    this.agreed.set(this.keyOf(session), { sessionId, hash: hashOf(given), clock, machine });
    // If a secret was taken out of it, that is a change of this machine's.
    this.noteValue(sessionId);
    return hasChanged;
  }

  private noteValue(sessionId: string): void {
    const key = this.keyOf(hashOfId(sessionId));
    const known = this.agreed.get(key);
    const hash = hashOf(this.values.get(sessionId));
    if (hash === known?.hash) return;
    const clock = Math.max((known?.clock ?? 0) + 1, Math.floor(this.marks.timeOf(sessionId) ?? Date.now()));
    this.agreed.set(key, { sessionId, hash, clock, machine: this.exchange.own.id });
  }

  private agreedMarks(): AgreedMark[] {
    return [...this.agreed].flatMap(([key, mark]) => (key.startsWith(this.keyOf("")) ? mark : []));
  }

  private keyOf(session: string): string {
    return `${this.kind} ${session}`;
  }
}

export function exchangeMarks(exchange: Exchange): void {
  const { marks, state } = exchange;
  const agreed = state.read("marks");
  const kinds = [
    new MarkExchange(exchange, "name", marks.names, agreed),
    new MarkExchange(exchange, "pin", marks.pins, agreed),
  ];
  for (const kind of kinds) {
    kind.noteOwnChanges();
    if (kind.takeOthers()) exchange.changed();
  }
  state.write("marks", agreed);
  for (const kind of kinds) exchange.writing(() => kind.publish());
}
