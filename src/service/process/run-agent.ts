import { spawn } from "cross-spawn";
import { once } from "node:events";

/** Runs an agent in this process's terminal, with no shell, and gives its exit status. */
export async function runAgent(executable: string, args: string[], cwd: string): Promise<number> {
  const agent = spawn(executable, args, { cwd, env: { ...process.env, PWD: cwd }, stdio: "inherit" });
  // Ctrl+C belongs to the agent, which shares the terminal.
  process.on("SIGINT", () => undefined);
  process.on("SIGTERM", () => agent.kill());
  const [status] = (await once(agent, "exit")) as [number | null];
  return status ?? 1;
}
