import { chatOf, group, part, request, saveDocument, saveLog, saveSideLog, sideLog } from "./chat";

export function writeExamples(home: string) {
  const edit = ["replace_string_in_file", { filePath: "cart.ts", oldString: "a", newString: "b" }, "Edited"];
  const editing = (text: string) => request(text, [part("copilot_replaceString"), group("cart.ts", "b")], [edit]);
  saveDocument(home, chatOf("document", [editing("Round 価格 🙂")]));
  saveLog(
    home,
    chatOf("log", []),
    { kind: 2, k: ["requests"], v: [editing("Round the tax")] },
    { kind: 2, k: ["requests", 0, "response"], v: [{ value: "Done" }] },
    { kind: 1, k: ["requests", 0, "completionTokens"], v: 12 },
  );
  saveDocument(home, chatOf("log", [request("An outdated copy")]));
  saveSideLog(home, sideLog("log").prompt("Round the tax"));
  saveSideLog(home, sideLog("alone").prompt("Add a file").call("create_file", { filePath: "a.ts", content: "a\n" }));
}
