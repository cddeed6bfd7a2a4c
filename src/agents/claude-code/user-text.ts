import type { Note } from "../../model/events";

/** Tags that the CLI, its editor extensions and the desktop app put in the user's turn. Any other tag is the person's own text. */
const INJECTED =
  /^\s*<(system-reminder|ide_[a-z_]+|local-command-[a-z]+|command-[a-z]+|bash-[a-z]+|task-notification|scheduled-task|teammate-message|[a-z-]+-monitor-event|user-memory-input|[a-z-]+-hook)(?:\s[^>]*)?>/;

/** The CLI ends a task's notification with this line, outside its tag. */
const TASK_OUTPUT = /^\n(?:Full transcript available at|Read the output file to retrieve the result): .*/;

/** Commands that the CLI carries out itself, and that give the agent no work. */
const HOUSEKEEPING =
  /^\/?(?:add-dir|agents|clear|compact|config|context|cost|doctor|effort|exit|export|fast|help|hooks|ide|login|logout|mcp|memory|model|permissions|plugins?|rename|resume|rewind|status|tasks|theme|usage|vim)$/;

export interface UserText {
  /** What the person typed as a prompt; may be empty. */
  typed: string;
  note?: Pick<Note, "kind" | "text">;
}

function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start >= 0 && end >= 0 ? text.slice(start + tag.length + 2, end).trim() : undefined;
}

function noteOf(injected: string): UserText["note"] {
  const shell = tagged(injected, "bash-input");
  if (shell) return { kind: "context", text: `!${shell}` };
  // Like a slash command, it names instructions that the person wrote earlier.
  const scheduled = /<scheduled-task name="([^"]+)"/.exec(injected)?.[1];
  if (scheduled) return { kind: "command", text: `Scheduled task: ${scheduled}` };
  const slash = tagged(injected, "command-name");
  if (slash)
    return {
      kind: HOUSEKEEPING.test(slash) ? "context" : "command",
      text: `${slash} ${tagged(injected, "command-args") ?? ""}`.trim(),
    };
  return injected ? { kind: "context", text: injected } : undefined;
}

/** Tells what a person typed from what was put before it. */
export function splitUserText(blocks: readonly string[]): UserText {
  const typed: string[] = [];
  const injected: string[] = [];
  let interruption: UserText["note"];
  for (let rest of blocks) {
    const marker = /^\[Request interrupted[^\]]*\]?/.exec(rest)?.[0];
    if (marker) {
      interruption = { kind: "interruption", text: marker };
      rest = rest.slice(marker.length);
    }
    for (let opening; (opening = INJECTED.exec(rest));) {
      const closing = `</${opening[1] ?? ""}>`;
      const at = rest.indexOf(closing);
      let end = at < 0 ? rest.length : at + closing.length;
      if (opening[1] === "task-notification") end += TASK_OUTPUT.exec(rest.slice(end))?.[0].length ?? 0;
      injected.push(rest.slice(0, end).trim());
      rest = rest.slice(end);
    }
    if (rest.trim()) typed.push(rest.trim());
  }
  return { typed: typed.join("\n\n"), note: interruption ?? noteOf(injected.join("\n")) };
}
