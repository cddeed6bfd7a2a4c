import { plural } from "../format";

/** In characters: of a tool's input or output and of injected context, and of everything else. */
export const MOST_SHOWN = { output: 20_000, text: 200_000 };

/** The beginning and the end, where a command says how it went. */
export function cutMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most * 0.75);
  const tail = text.slice(-most * 0.25);
  const note = `${plural(text.length - most, "character")} left out. An export as JSON has all of it.`;
  return `${head}\n\n… ${note} …\n\n${tail}`;
}
