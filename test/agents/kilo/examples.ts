import { assistant, edit, saveOldSession, saveSession, user } from "../opencode/examples";
import { diff, exchange, opening, request, ROWS, saveTask, written } from "../roo/examples";

export function writeExamples(home: string) {
  saveSession(home, "ses_new", [user(1, "Rename x"), assistant(2, [edit("a.ts")])], {}, "kilo");
  saveOldSession(home, "ses_old", [user(10, "Rename it here too"), assistant(11, [edit("c.ts")])], {}, "kilo");
  const call = exchange(2, "apply_diff", { path: "d.ts", diff: diff("1", "2") }, written("d.ts"));
  const task = { ui_messages: [...ROWS, request(4)], api_conversation_history: [opening(), ...call] };
  saveTask(home, "0199-task", task, "kilocode.kilo-code");
}
