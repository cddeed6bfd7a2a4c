// What every agent is made to do, without naming any agent's tools.
import path from "node:path";
import type { Call, Tools } from "./recipe";
import type { TrueCall } from "./truth";

export const PROMPTS = {
  first: "Tune the kettle for the mountain hut",
  subagent: "Give the spout its angle",
  resumed: "Now shorten the timer",
};

/** A prompt and the calls that follow it. */
export type Part = keyof typeof PROMPTS;

export const FIRST_FILES: Record<string, string> = {
  "kettle.js": [
    "// The kettle in the hut.",
    "export const boilingPointCelsius = 100;",
    "export const capacityLitres = 1.7;",
    "export const whistlesWhenReady = false;",
    "",
  ].join("\n"),
};

export interface Step extends Omit<TrueCall, "name"> {
  call: Call;
  /** What it makes of its file's text. */
  change?(before: string): string;
}

/** The calls in the order in which they are made. */
export function storyFor(tools: Tools, app: string): Step[] {
  const at = (file: string) => path.join(app, file);
  const read = (part: Part, file: string): Step => {
    return { part, kind: "read", outcome: "ok", file, call: tools.read(at(file)) };
  };
  const edit = (part: Part, file: string, oldText: string, newText: string): Step => {
    const change = (before: string) => before.replace(oldText, newText);
    return { part, kind: "edit", outcome: "ok", file, call: tools.edit(at(file), oldText, newText), change };
  };
  const write = (part: Part, file: string, text: string): Step => {
    return { part, kind: "edit", outcome: "ok", file, call: tools.write(at(file), text), change: () => text };
  };
  const shell = (command: string): Step => ({
    part: "first",
    kind: "shell",
    outcome: "ok",
    call: tools.shell(command),
  });

  const lid = "export const lidIsClosedTightly = true;";
  const delegated: Step[] = tools.subagent
    ? [
        { part: "first", kind: "subagent", outcome: "ok", call: tools.subagent(PROMPTS.subagent) },
        write("subagent", "spout.js", "export const spoutAngleDegrees = 35;\n"),
      ]
    : [];
  return [
    read("first", "kettle.js"),
    edit("first", "kettle.js", "boilingPointCelsius = 100;", "boilingPointCelsius = 93.5;"),
    // A reader that takes this for a success gives it a line that was there before.
    {
      ...edit("first", "kettle.js", "const volumeInPints = 3;", "export const capacityLitres = 1.7;"),
      outcome: "failed",
    },
    write("first", "timer.js", "export const timerSeconds = 240;\nexport const timerRingsTwice = true;\n"),
    { ...shell(`echo '${lid}' > lid.js`), file: "lid.js", change: () => `${lid}\n` },
    { ...shell("ls no-such-folder"), outcome: "failed" },
    ...delegated,
    read("resumed", "timer.js"),
    edit("resumed", "timer.js", "timerSeconds = 240;", "timerSeconds = 180;"),
  ];
}
