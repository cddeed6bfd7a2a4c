// The process of a resumed agent's terminal: `agent-terminal.js EXECUTABLE ARGS...`. The editor closes a terminal when
// its process ends, so after a failure this one waits for a key, and the agent's last words can be read.
import { messageOf } from "../model/errors";
import { runAgent } from "../service/process/run-agent";

function waitForKey(why: string): void {
  process.stdout.write(`\n${why} Press any key to close this terminal.\n`);
  process.on("SIGTERM", () => process.exit());
  if (process.stdin.isTTY) process.stdin.setRawMode(true);
  // With another status the editor would report the failure again, and name this program for it.
  process.stdin.once("data", () => process.exit(0));
}

// It makes the editor's program act as Node, and would do so to any Electron app that the agent starts.
delete process.env.ELECTRON_RUN_AS_NODE;
const [executable = "", ...args] = process.argv.slice(2);
runAgent(executable, args, process.cwd()).then(
  (status) => status !== 0 && waitForKey(`The agent ended with status ${String(status)}.`),
  (error: unknown) => waitForKey(`The agent could not be started: ${messageOf(error)}.`),
);
