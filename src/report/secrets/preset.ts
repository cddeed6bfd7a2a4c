// secretlint's recommended rules, run without its core, which keeps performance marks of every text for good.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

export type Span = readonly [start: number, end: number];

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/** These report a whole address. patterns.ts finds the password in any address, and leaves the host readable. */
const ADDRESS_RULES = /-(?:basicauth|database-connection-string)$/;

let reports: { range: Span; message: { data?: unknown } }[] = [];

const context = {
  sharedOptions: {},
  createTranslator: () => (messageId: string, data: unknown) => ({ messageId, message: "", data }),
  report: (report) => void reports.push(report),
  ignore: () => undefined,
} as Context;

// Scanners only: a "secretlint-disable" comment in a transcript must not switch masking off.
const scanners = rules
  .filter(({ meta }) => meta.type === "scanner" && !ADDRESS_RULES.test(meta.id))
  .map((rule) => rule.create(context, {}));

export function presetSpans(content: string): Span[] {
  reports = [];
  // Rules wait only for files that they open themselves, and this text has no path.
  for (const scanner of scanners) void scanner.file?.({ content, contentType: "text", ext: "" } as Source);
  return reports.map(({ range: [start, end], message }) => {
    // The range of an AWS secret key has the key's length, but begins at the name before it.
    const quoted = Object.values(message.data ?? {}).find((value) => String(value).length === end - start) as unknown;
    const at = typeof quoted === "string" ? Math.max(start, content.indexOf(quoted, start)) : start;
    return [at, at + end - start];
  });
}
