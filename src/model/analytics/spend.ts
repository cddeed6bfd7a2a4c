import { agentLabel } from "../agent-labels";
import { entryOf } from "../collections";
import { TOKEN_KINDS } from "../facts";
import type { Session, Tokens } from "../session";
import { compareText, present } from "../text";
import type { Slice, Spend, SpendDimension } from "./insights";
import { dayOf, type Period } from "./periods";
import { CHARGES_PER_USD, type Prices, repricer } from "./prices";

export interface Spender {
  session: Session;
  tally: { periods: Period[] };
}

/** The same sessions, at the user's own prices where there are any. */
export function repriced<T extends Spender>(sessions: T[], prices: Prices = {}): T[] {
  if (Object.keys(prices).length === 0) return sessions;
  const reprice = repricer(prices);
  const atOwnPrice = (period: Period): Period => {
    const { model, tokens, cacheWriteHour, charges } = period;
    return { ...period, charges: reprice(model, { ...tokens, cacheWriteHour }, charges) };
  };
  return sessions.map((entry) => ({
    ...entry,
    tally: { ...entry.tally, periods: entry.tally.periods.map(atOwnPrice) },
  }));
}

export function unpricedIn({ tokens, charges }: Period): number {
  if (!tokens) return 0;
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = tokens;
  const unless = (charge: number | undefined, count: number) => (charge === undefined ? count : 0);
  const cache = unless(charges?.cacheRead, cacheRead) + unless(charges?.cacheWrite, cacheWrite);
  return unless(charges?.input, input) + cache + unless(charges?.output, output);
}

/** One sum for each kind, NaN while unknown. A report adds up every period several times, so this is kept lean. */
class Sum {
  private readonly sums = new Float64Array(TOKEN_KINDS.length).fill(NaN);

  add({ input, cacheRead, cacheWrite, output }: Tokens): void {
    this.addAt(0, input);
    this.addAt(1, cacheRead);
    this.addAt(2, cacheWrite);
    this.addAt(3, output);
  }

  /** Undefined if no kind is known. */
  byKind(divisor = 1): Tokens | undefined {
    let known: Tokens | undefined;
    TOKEN_KINDS.forEach((kind, at) => {
      const sum = this.sums[at] ?? NaN;
      if (!Number.isNaN(sum)) (known ??= {})[kind] = sum / divisor;
    });
    return known;
  }

  total(): number {
    return this.sums.reduce((total, sum) => total + (sum || 0), 0);
  }

  private addAt(at: number, count: number | undefined): void {
    if (count !== undefined) this.sums[at] = (this.sums[at] || 0) + count;
  }
}

export function spendOf(periods: readonly Period[]): Spend {
  const used = new Sum();
  const charged = new Sum();
  let unpriced = 0;
  let sent = 0;
  for (const period of periods) {
    if (!period.tokens) continue;
    used.add(period.tokens);
    if (period.charges) charged.add(period.charges);
    unpriced += unpricedIn(period);
    // Where an agent says nothing of its cache, that is no miss.
    const { input = 0, cacheRead, cacheWrite = 0 } = period.tokens;
    if (cacheRead !== undefined) sent += input + cacheRead + cacheWrite;
  }
  const tokens = used.byKind();
  const costs = charged.byKind(CHARGES_PER_USD);
  return present<Spend>({
    tokens,
    costUsd: costs && charged.total() / CHARGES_PER_USD,
    costs,
    unpricedTokens: unpriced || undefined,
    cacheHitRate: sent > 0 ? (tokens?.cacheRead ?? 0) / sent : undefined,
  });
}

/** Some agents name their model only once, for the whole session. */
const soleModel = ({ models }: Session) => (models?.length === 1 ? models[0] : undefined);

const KEYS: Record<SpendDimension, (session: Session, period: Period) => string> = {
  day: (_, period) => dayOf(period),
  model: (session, { model, tokens }) => (model || tokens ? model : (soleModel(session) ?? "")),
  agent: ({ agent }) => agent,
  branch: ({ branch }) => branch ?? "",
  session: ({ id }) => id,
};

/** A session with nothing of its own still counts as one, though on no day. */
const periodsFor = ({ tally: { periods } }: Spender, dimension: SpendDimension): Period[] =>
  periods.length > 0 || dimension === "day" ? periods : [{ model: "", prompts: 0, toolCalls: 0 }];

const lacksTokens = ({ session, tally }: Spender) => !session.tokens && tally.periods.length > 0;

const costliestFirst = (a: Spend, b: Spend) =>
  (b.costUsd ?? -1) - (a.costUsd ?? -1) || (b.unpricedTokens ?? 0) - (a.unpricedTokens ?? 0);

/** Days oldest first, else the costliest first. */
export function slicesOf(sessions: readonly Spender[], dimension: SpendDimension): Slice[] {
  const groups = new Map<string, { members: Set<Spender>; periods: Period[] }>();
  for (const entry of sessions) {
    for (const period of periodsFor(entry, dimension)) {
      const key = KEYS[dimension](entry.session, period);
      const group = entryOf(groups, key, () => ({ members: new Set<Spender>(), periods: [] }));
      group.members.add(entry);
      group.periods.push(period);
    }
  }
  const slices = [...groups].map(([key, { members, periods }]): Slice => {
    const [first] = members;
    const sessionsWithoutTokens = [...members].filter(lacksTokens).length;
    return {
      key,
      ...(dimension === "agent" && { label: agentLabel(key) }),
      ...(dimension === "session" && { label: first?.session.title }),
      sessionCount: members.size,
      promptCount: periods.reduce((sum, { prompts }) => sum + prompts, 0),
      toolCalls: periods.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
      ...spendOf(periods),
      ...(sessionsWithoutTokens > 0 && { sessionsWithoutTokens }),
    };
  });
  return slices.sort((a, b) => (dimension === "day" ? 0 : costliestFirst(a, b)) || compareText(a.key, b.key));
}

/** The sessions of one slice, each with its part of that slice, the costliest first. */
export function sharesOf<T extends Spender>(
  sessions: readonly T[],
  dimension: SpendDimension,
  key: string,
): { of: T; spend: Spend }[] {
  const shares = sessions.flatMap((of) => {
    const periods = periodsFor(of, dimension).filter((period) => KEYS[dimension](of.session, period) === key);
    return periods.length > 0 ? { of, spend: spendOf(periods) } : [];
  });
  return shares.sort((a, b) => costliestFirst(a.spend, b.spend));
}
