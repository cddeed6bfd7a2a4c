// The command line's filters as arguments of a tool. They narrow the caller's scope, and never widen it.
import { z } from "zod";
import { UserError } from "../model/errors";
import type { SessionFilter } from "../model/session";
import { present } from "../model/text";
import { AGENT_FORMS, PULL_REQUEST_FORMS, readAgent, readPullRequest } from "../report/typed-filters";
import { readTime, TIME_FORMS } from "../report/typed-time";
import type { Caller } from "./caller";

const text = (description: string) => z.string().trim().min(1).optional().describe(description);

export const FILTERS = {
  branch: text("A name or glob."),
  pr: z.number().optional().describe("A pull request's number."),
  agent: text("Such as codex."),
  model: text("Part of its name."),
  author: text("Part of a name or address."),
  since: text("Such as 2026-03-01, 7d or yesterday."),
  until: text("As since."),
};

type Filters = z.infer<z.ZodObject<typeof FILTERS>>;

export function narrowed(caller: Caller, given: Filters): Caller {
  const read = <T>(name: keyof Filters, parse: (text: string) => T | undefined, forms: string) => {
    if (given[name] === undefined) return undefined;
    const value = parse(String(given[name]));
    if (value === undefined) throw new UserError(`Wrong ${name}. ${forms}`);
    return value;
  };
  const now = Date.now();
  const filter = present<SessionFilter>({
    branch: given.branch,
    model: given.model,
    author: given.author,
    pullRequest: read("pr", readPullRequest, PULL_REQUEST_FORMS),
    agent: read("agent", readAgent, AGENT_FORMS),
    since: read("since", (typed) => readTime(typed, "start", now)?.toISOString(), TIME_FORMS),
    until: read("until", (typed) => readTime(typed, "end", now)?.toISOString(), TIME_FORMS),
  });
  return Object.keys(filter).length > 0 ? { ...caller, filter } : caller;
}
