// secretlint's recommended rules, run without its core, which keeps performance marks of every text for good.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Match } from "./match";
import { isBlanked } from "./values";

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/** These report a whole address or file, or a name with its value. Other rules find just the secret in those. */
const NOT_OF_ONE_WORD = /-(?:basicauth|database-connection-string|gcp|privatekey)$/;
const NOT_OF_A_TOKEN = /^(?:AWSAccountID|AWSSecretAccessKey|Npmrc_authToken)$/;
/** The same few ids and paths recur all through a session. */
const MOST_REMEMBERED = 20_000;

let found: Match[] = [];

const contextFor = (provider: string) =>
  ({
    sharedOptions: {},
    createTranslator: () => (messageId: string) => ({ messageId, message: "", data: undefined }),
    report({ range: [start, end], message }) {
      if (!NOT_OF_A_TOKEN.test(message.messageId)) found.push({ start, end, kind: `${provider} token` });
    },
    ignore: () => undefined,
  }) as Context;

// Scanners only: a "secretlint-disable" comment in a transcript must not switch masking off.
const scanners = rules
  .filter(({ meta }) => meta.type === "scanner" && !NOT_OF_ONE_WORD.test(meta.id))
  .map((rule) => rule.create(contextFor(rule.meta.id.replace(/^.*-rule-/, "")), { enableIDScanRule: true }));

const harmless = new Set<string>();

/** The providers' tokens in one word. Running every rule on whole texts would take many times as long. */
export function providerSecrets(word: string): Match[] {
  if (harmless.has(word)) return [];
  found = [];
  // Rules wait only for files that they open themselves, and this text has no path.
  for (const scanner of scanners) void scanner.file?.({ content: word, contentType: "text", ext: "" } as Source);
  if (harmless.size === MOST_REMEMBERED) harmless.clear();
  // A slice would keep its whole text in memory.
  if (found.length === 0) harmless.add(structuredClone(word));
  return found.filter(({ start, end }) => !isBlanked(word.slice(start, end)));
}
