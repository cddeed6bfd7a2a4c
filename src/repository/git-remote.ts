// Runs the git commands that reach a remote. They use the user's credential helper and ssh set-up, but can ask nothing.
import { type ChildProcess, spawn } from "node:child_process";
import { oneLine } from "../model/text";
import { cancellation, environment, type Git, LARGEST_OUTPUT_MIB } from "./git";
import { GitError } from "./git-error";

/** A remote by the name that the clone's own settings give it. */
export interface RemoteOf {
  root: string;
  name: string;
}

export interface Outcome {
  isOk: boolean;
  stdout: string;
  /** Git's words for what went wrong, on one line. */
  reason: string;
}

const LONGEST_REASON = 500;
const KEPT_STDERR = 16_000;
/** A connection that ssh keeps for later holds git's output open after git has ended. */
const LAST_WORDS_MS = 500;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

const PROGRESS =
  /^(?:remote: )?(?:(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Resolving) \w+:|Delta compression|Total \d|hint:)/;
const STOCK_ADVICE = /^(?:Please make sure you have the correct|and the repository exists)/;
const NEEDS_ANSWER = /terminal prompts disabled|Host key verification failed|Permission denied \(|passphrase/;

const CONFIG = {
  "credential.interactive": "false",
  "protocol.ext.allow": "never",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "fetch.writeCommitGraph": "false",
  "fetch.bundleURI": "",
};

function remoteEnvironment(name: string): NodeJS.ProcessEnv {
  return {
    // A mirror would push every ref.
    ...environment({ ...CONFIG, [`remote.${name}.mirror`]: "false" }),
    GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL,
    // A partial clone may lack the objects that a pack is based on.
    GIT_NO_LAZY_FETCH: undefined,
    GIT_TERMINAL_PROMPT: "0",
    // Empty, it also turns off core.askPass and SSH_ASKPASS.
    GIT_ASKPASS: "",
    SSH_ASKPASS: undefined,
    SSH_ASKPASS_REQUIRE: "never",
    GCM_INTERACTIVE: "never",
  };
}

function reasonOf(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).map((line) => line.trim());
  const telling = lines.filter((line) => line !== "" && !PROGRESS.test(line) && !STOCK_ADVICE.test(line));
  return oneLine(telling.join(" ").replace(/(?<=:\/\/)[^/\s]*@/g, ""), LONGEST_REASON);
}

/** Ends git with what it has started, such as ssh. */
function stop(child: ChildProcess): void {
  try {
    if (HAS_PROCESS_GROUPS && child.pid !== undefined) process.kill(-child.pid);
    else child.kill();
  } catch {
    // It has ended by itself.
  }
}

/** Ctrl+C does not reach a process that has no terminal. Returns the function that undoes this. */
function stopWithThisProcess(child: ChildProcess): () => void {
  const onExit = () => stop(child);
  const onSignal = (signal: NodeJS.Signals) => {
    stop(child);
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  const release = () => {
    process.off("exit", onExit);
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
  };
  process.on("exit", onExit);
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  return release;
}

/** A slow transfer may take any time, since git reports its progress. One that falls silent is stopped. */
export async function runWithRemote(git: Git, remote: RemoteOf, args: readonly string[], input = ""): Promise<Outcome> {
  const executable = await git.executable();
  const { signal, patienceMs } = git;
  if (signal?.aborted) throw cancellation();
  // In a session of its own it has no terminal, on which ssh would ask for a password or about a host's key.
  const child = spawn(executable, ["-C", remote.root, ...args], {
    env: remoteEnvironment(remote.name),
    detached: HAS_PROCESS_GROUPS,
    windowsHide: true,
  });
  const release = stopWithThisProcess(child);
  const printed: Buffer[] = [];
  let printedBytes = 0;
  let stderr = "";

  const outcome = await new Promise<Omit<Outcome, "stdout">>((resolve) => {
    const end = (isOk: boolean, ending: string) => {
      clearTimeout(silence);
      signal?.removeEventListener("abort", onAbort);
      resolve({ isOk, reason: [reasonOf(stderr), ending].filter(Boolean).join(" ") });
    };
    const giveUp = (why: string) => {
      stop(child);
      end(false, why);
    };
    const onAbort = () => giveUp("");
    const silence = setTimeout(giveUp, patienceMs, `There was no answer for ${patienceMs / 1000} s.`);
    const ended = (code: number | null) =>
      end(code === 0, reasonOf(stderr) ? "" : `Git ended with ${code ?? "a signal"}.`);
    signal?.addEventListener("abort", onAbort);
    child.stdout.on("data", (chunk: Buffer) => {
      silence.refresh();
      printed.push(chunk);
      printedBytes += chunk.length;
      if (printedBytes > LARGEST_OUTPUT_MIB * 2 ** 20) giveUp(`Its answer is larger than ${LARGEST_OUTPUT_MIB} MiB.`);
    });
    child.stderr.on("data", (chunk: Buffer) => {
      silence.refresh();
      stderr = (stderr + chunk.toString()).slice(-KEPT_STDERR);
    });
    child.on("error", (error) => end(false, error.message));
    child.on("close", ended);
    child.on("exit", (code) => {
      const soon = () => setTimeout(ended, LAST_WORDS_MS, code).unref();
      if (child.stdout.readableEnded) soon();
      else child.stdout.on("end", soon);
    });
    child.stdin.on("error", () => undefined).end(input);
  });
  release();
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
  if (signal?.aborted) throw cancellation();
  return { ...outcome, stdout: Buffer.concat(printed).toString() };
}

/** `doing` is such as "push to". */
export function remoteFailure(doing: string, { name }: RemoteOf, reason: string): GitError {
  const advice = NEEDS_ANSWER.test(reason)
    ? ` Backstory answers no prompts: make "git ls-remote ${name}" work without one, by a credential helper or an ssh agent.`
    : /unknown option/.test(reason)
      ? " Sharing and fetching need git 2.29 or later."
      : "";
  return new GitError("failed", `Git could not ${doing} ${name}: ${reason.replace(/(?<![.!?…])$/, ".")}${advice}`);
}
