// One event as an answer shows it. Events come here masked.
import type { ShownEvent } from "../model/timeline/shown-event";
import { dotted, lines, paragraphs } from "../report/joined";
import { inQuotes, quoted } from "./answer-text";

/** Breaks a line that would not fit a page. */
const LINE_PIECE = /.{1,1000}/gsu;

/** What an event says; of a call, its change or else its input, and what came of it. */
function textsOf(event: ShownEvent): string[] {
  if (event.kind !== "tool") return [event.text.text];
  const diff = event.diffs.flatMap(({ hunks }) => hunks.map((hunk) => hunk.lines.join("\n"))).join("\n⋯\n");
  const repeatsDiff = event.toolKind === "edit" && event.outcome === "ok";
  return [event.input?.text ?? diff, repeatsDiff ? "" : (event.output?.text ?? "")].filter(Boolean);
}

export function eventHeading(event: ShownEvent): string {
  if (event.kind !== "tool") return dotted(event.kind, `event ${event.id}`);
  const file = event.file && event.target;
  return dotted(`call ${inQuotes(event.name, 60)}`, file && inQuotes(file), event.outcome, `event ${event.id}`);
}

/** A build or a test run says at its end what went wrong, and a reply what is to come next. */
export function bothEnds(output: string, most: number): string {
  const whole = quoted(output, Infinity);
  if (whole.length <= most) return whole;
  const end = whole.slice(-Math.floor((most * 2) / 3));
  const lineStart = end.indexOf("\n");
  return lineStart < 0 ? quoted(output, most) : lines(quoted(output, most / 3), end.slice(lineStart + 1));
}

/** Cut short. A rejected call's output is the agent's stock wording: what the user said is an event of its own. */
export function eventText(event: ShownEvent, most: number): string {
  const call = event.kind === "tool" ? event : undefined;
  const texts = textsOf(call?.outcome === "rejected" ? { ...call, output: undefined } : event);
  const failure = call?.outcome === "failed" ? call.output?.text : undefined;
  const quotes = texts.map((text) => (text === failure ? bothEnds : quoted)(text, most / texts.length));
  return paragraphs(`### ${eventHeading(event)}`, ...quotes);
}

/** All of it, as quoted lines. */
export function eventLines(event: ShownEvent): string[] {
  const whole = paragraphs(...textsOf(event).map((text) => quoted(text, Infinity)));
  return whole.split("\n").flatMap(
    (line) =>
      line
        .slice("> ".length)
        .match(LINE_PIECE)
        ?.map((piece) => `> ${piece}`) ?? line,
  );
}
