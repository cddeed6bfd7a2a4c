// Runs programs with nothing of the user's environment, and keeps what they print.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { shellCommand } from "../../src/agents/calls/described";

export interface Surroundings {
  cwd: string;
  env: Record<string, string>;
  /** The file that output is added to. */
  log: string;
}

const LONGEST_RUN_MS = 240_000;
/** A program that has printed nothing for this long is taken to wait for the user. */
const QUIET_MS = 5000;
const LONGEST_WAIT_FOR_QUIET_MS = 45_000;

function start([command, ...args]: string[], { cwd, env, log }: Surroundings, input: "ignore" | "pipe") {
  const output = fs.openSync(log, "a");
  fs.writeSync(output, `$ ${shellCommand([command, ...args])}\n`);
  const limit = { timeout: LONGEST_RUN_MS, killSignal: "SIGKILL" } as const;
  return spawn(command, args, { cwd, env: { ...env, PWD: cwd }, stdio: [input, output, output], ...limit });
}

export async function runToEnd(words: string[], surroundings: Surroundings) {
  const [code, signal] = await once(start(words, surroundings, "ignore"), "exit");
  if (code !== 0) throw new Error(`${shellCommand(words)} ended with ${code ?? signal}. See ${surroundings.log}`);
}

async function untilQuiet(log: string) {
  const deadline = Date.now() + LONGEST_WAIT_FOR_QUIET_MS;
  let size;
  do {
    size = fs.statSync(log).size;
    await sleep(QUIET_MS);
  } while (fs.statSync(log).size > size && Date.now() < deadline);
}

/** Runs an interactive program as a user would: types the prompt, waits for the answer, and presses Ctrl+C. */
export async function runInTerminal(
  words: string[],
  surroundings: Surroundings,
  prompt: string,
  isAnswered: () => boolean,
) {
  const command = `stty cols 120 rows 40; exec ${shellCommand(words)}`;
  const env = { ...surroundings.env, TERM: "xterm-256color" };
  const terminal = start(["script", "--quiet", "--command", command, "/dev/null"], { ...surroundings, env }, "pipe");
  const isRunning = () => terminal.exitCode === null && terminal.signalCode === null;
  async function press(keys: string) {
    if (isRunning()) terminal.stdin?.write(keys);
    await sleep(300);
  }
  // It may end at any moment, and the caller checks what it did.
  terminal.stdin?.on("error", () => undefined);

  // On a busy machine, a program can be quiet for long before it starts.
  const silence = fs.statSync(surroundings.log).size;
  while (isRunning() && fs.statSync(surroundings.log).size === silence) await sleep(200);
  await untilQuiet(surroundings.log);
  await press(prompt);
  await press("\r");
  while (isRunning() && !isAnswered()) await sleep(200);
  await untilQuiet(surroundings.log);
  await press("\x03");
  await press("\x03");
  await untilQuiet(surroundings.log);
  terminal.kill();
}
