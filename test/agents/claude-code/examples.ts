import { ClaudeSession, uuid } from "../../support/claude";
import { doWork } from "../../support/claude-work";
import { seeded } from "../../support/random";

export function writeExamples(home: string) {
  const first = new ClaudeSession().prompt("Round 価格 🙂").read("cart.ts").edit("cart.ts").write("tax.ts", "a\nb\n");
  first.call("Bash", { command: "cat > note.txt <<'END'\nhello\nEND" }).reply("Done");
  first.save(home);
  doWork(first.fork(uuid("fork")), seeded(1), 8).save(home);
}
