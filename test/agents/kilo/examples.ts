import { assistant, edit, saveOldSession, saveSession, user } from "../opencode/examples";

export function writeExamples(home: string) {
  saveSession(home, "ses_new", [user(1, "Rename x"), assistant(2, [edit("a.ts")])], {}, "kilo");
  saveOldSession(home, "ses_old", [user(10, "Rename it here too"), assistant(11, [edit("c.ts")])], {}, "kilo");
}
