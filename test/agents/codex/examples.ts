import path from "node:path";
import { put } from "../../support/scratch";
import { CWD, idAt, jsonLines, patchOf, Rollout, said, usageOf, zstandard } from "./rollout";

export const COMPLETED = "Script completed\nWall time 0.2 seconds\nOutput:\n";

function oldItems(file: string) {
  const output = JSON.stringify({ output: "Done!", metadata: { exit_code: 0, duration_seconds: 0.3 } });
  const input = JSON.stringify({ command: ["apply_patch", patchOf(file)] });
  return [
    said("user", "Rename the flag"),
    { type: "function_call", name: "shell", call_id: "call_1", arguments: input },
    { type: "function_call_output", call_id: "call_1", output },
    said("assistant", "Renamed."),
    said("user", "Rename the flag"),
  ];
}

export function writeOldFormats(home: string) {
  const sessions = path.join(home, ".codex", "sessions");
  const header = (minute: number) => ({ id: idAt(minute), timestamp: "2025-08-01T10:00:00.000Z", instructions: "" });
  const context = said("user", `<environment_context>\n<cwd>${CWD}</cwd>\n</environment_context>`);
  const bare = [header(50), { record_type: "state" }, context, ...oldItems("flag.ts")];
  put(path.join(sessions, "2025/08/01", `rollout-2025-08-01T10-00-00-${idAt(50)}.jsonl`), jsonLines(bare));
  const first = { session: header(51), items: oldItems(`${CWD}/first.ts`) };
  put(path.join(sessions, `rollout-2025-08-01-${idAt(51)}.json`), JSON.stringify(first, null, 2));
}

export function writeExamples(home: string) {
  const legacy = new Rollout(0, { git: { branch: "main", repository_url: "git@example.com:acme/app.git" } })
    .response(said("user", "# AGENTS.md instructions for /home/dev/app\n\nUse tabs."))
    .turn()
    .prompt("Shorten the timeout")
    .response({ type: "reasoning", summary: [{ text: "It is in net.ts." }] })
    .edit("a", "net.ts")
    .tokens(1000, 600, 40)
    .reply("Shortened.")
    .add("compacted", { message: "" });
  legacy.save(home);
  new Rollout(10, { forked_from_id: legacy.id }).copy(legacy).turn().prompt("Lengthen it").tokens(50, 0, 5).save(home);

  const scripted = new Rollout(20, { history_mode: "paginated" })
    .turn()
    .prompt("Mend the cart")
    .call("a", "exec", `text(await tools.exec_command({ cmd: "cat cart.ts" }))`)
    .call("b", "exec", `await tools.apply_patch(${JSON.stringify(patchOf("cart.ts"))})`)
    .add("token_usage_record", { response_id: "resp_1", usage: usageOf(300, 100, 9) })
    .changed("exec-2", "cart.ts")
    .ran("exec-1", "cat cart.ts")
    .output("a", COMPLETED, "new")
    .output("b", COMPLETED, "{}")
    .tokens(300, 100, 9)
    .call("c", "exec_command", { cmd: "npm test" })
    .output("c", "Wall time: 10 seconds\nProcess running with session ID 7\nOutput:\n");
  scripted.ran(scripted.callId("c"), "npm test", 1).turn(`${CWD}/web`).prompt("Go on").edit("d", "page.ts").save(home);
  new Rollout(21, { parent_thread_id: scripted.id }).turn().prompt("Check the tax").edit("a", "tax.ts").save(home);

  const archived = new Rollout(30).turn().prompt("Drop the banner").edit("a", "banner.ts");
  put(`${archived.pathIn(home, "archived_sessions")}.zst`, zstandard(archived.text));
  put(path.join(home, ".codex", "session_index.jsonl"), jsonLines([{ id: archived.id, thread_name: "No banner" }]));
  writeOldFormats(home);
}
