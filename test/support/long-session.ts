import { ClaudeSession } from "./claude";

/** Turns of ten calls: a prompt, reads, edits, commands and a reply. Every tenth turn has a failure. */
export function longSession(calls: number, options: ConstructorParameters<typeof ClaudeSession>[0] = {}) {
  const session = new ClaudeSession(options);
  for (let turn = 0; turn < calls / 10; turn++) {
    session.prompt(`Task number ${turn}.`);
    for (let i = 0; i < 4; i++) session.read(`src/part-${(turn + i) % 50}.ts`, `export const part = "p${turn}-${i}";`);
    for (let i = 0; i < 3; i++) session.edit(`src/part-${turn % 50}.ts`, `let a = ${i};`, `let a = ${turn};`);
    for (const command of ["npm run lint", "npm run build"]) session.call("Bash", { command });
    session.call("Bash", { command: "npm test" }, { error: turn % 10 === 9 ? `Turn ${turn} broke a test` : "" });
    session.reply(`Finished **task ${turn}**.`);
  }
  return session;
}
