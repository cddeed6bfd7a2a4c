import { execFile, type ExecFileException, spawnSync } from "node:child_process";
import path from "node:path";
import { entryOf } from "../model/collections";
import { absolutePathEntries, executableOf } from "./executables";
import { failureOf, GitError } from "./git-error";

export interface GitOptions {
  /** As VS Code's `git.path`: the first of these that exists, else the git on PATH. */
  path?: string | readonly string[];
  /** False in a workspace that is not trusted. */
  allowed?: boolean;
  /** For one process. Of one that talks to a remote, how long it may be silent. */
  timeoutMs?: number;
}

interface RunOptions {
  input?: string;
  /** For a command that exits with 1 to say that it found nothing. */
  mayFindNothing?: boolean;
  /** A failure is thrown but not noted, because the caller reports it or has another way to the evidence. */
  isQuiet?: boolean;
  /** Settings for this command alone, by name. */
  config?: Record<string, string>;
}

const TIMEOUT_MS = 60_000;
const PATIENCE_MS = 30_000;
export const LARGEST_OUTPUT_MIB = 64;

/** These outrank every file of settings. The first group would start programs, the second would change the output. */
const CONFIG = {
  "core.fsmonitor": "",
  "core.hooksPath": "/dev/null",
  "log.showSignature": "false",

  "color.ui": "false",
  "core.quotePath": "false",
  "diff.algorithm": "myers",
  "diff.indentHeuristic": "true",
  "diff.interHunkContext": "0",
  "diff.orderFile": "/dev/null",
  "diff.relative": "false",
  "diff.submodule": "short",
  "i18n.logOutputEncoding": "UTF-8",
  "log.follow": "false",
  "log.showRoot": "true",
};

/** What a hook or a shell may have set to point git at another repository, or to change what it prints. */
const FOREIGN_VARIABLE =
  /^GIT_(?:DIR|\w*WORK_TREE|COMMON_DIR|INDEX_FILE|\w*OBJECT_DIRECTOR\w+|NAMESPACE|PREFIX|\w+_PATHSPECS|(?:SHALLOW|GRAFT)_FILE|CONFIG|DIFF_OPTS|EXTERNAL_DIFF|ATTR_SOURCE|REDIRECT_\w+)$/i;

/** With these settings beside those that every command gets. */
export function environment(config: Record<string, string> = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !FOREIGN_VARIABLE.test(name) && !/^path$/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: absolutePathEntries().join(path.delimiter),
    LC_ALL: "C",
    LANGUAGE: "en",
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone would fetch what it lacks. Older versions of git know only the second of these.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
    GIT_CONFIG_PARAMETERS: configParameters({ ...CONFIG, ...config }),
  };
}

/** What `git -c` would put in the environment. Unlike that option, it can hold a name that has "=" in it. */
function configParameters(config: Record<string, string>): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const settings = Object.entries(config).map(([name, value]) =>
    // Git before 2.31 reads only the second form, and fails on the first.
    name.includes("=") ? `${quoted(name)}=${quoted(value)}` : quoted(`${name}=${value}`),
  );
  return [process.env.GIT_CONFIG_PARAMETERS, ...settings].filter(Boolean).join(" ");
}

/** Runs git on this machine: it reaches no remote, and starts no other program. Only `git-remote.ts` does those. */
export class Git {
  private readonly noted = new Set<string>();
  private readonly answers: Map<string, Promise<unknown>>;

  constructor(
    private readonly options: GitOptions = {},
    private readonly question?: { parent: Git; signal?: AbortSignal },
  ) {
    this.answers = question?.parent.question ? question.parent.answers : new Map<string, Promise<unknown>>();
  }

  get allowed(): boolean {
    return this.options.allowed ?? true;
  }

  get signal(): AbortSignal | undefined {
    return this.question?.signal;
  }

  /** How long a remote may be silent. */
  get patienceMs(): number {
    return this.options.timeoutMs ?? PATIENCE_MS;
  }

  /** Why this question's answer lacks some of git's evidence: distinct sentences for the user. */
  get problems(): string[] {
    return [...this.noted];
  }

  /**
   * A git that collects `problems`, and whose processes end when the signal aborts. Called on a question's git, it gives
   * one for a part of that question, whose problems are also the whole's.
   */
  forQuestion(signal?: AbortSignal): Git {
    return new Git(this.options, { parent: this, signal: signal ?? this.question?.signal });
  }

  note(problem: string): void {
    if (!this.question) return;
    this.noted.add(problem);
    this.question.parent.note(problem);
  }

  /** For evidence that an answer can do without: if git fails, the problem is noted and the result is undefined. */
  async optional<T>(evidence: Promise<T>): Promise<T | undefined> {
    try {
      return await evidence;
    } catch (error) {
      if (!(error instanceof GitError) || error.kind === "cancelled") throw error;
      this.note(error.message);
      return undefined;
    }
  }

  /** Does the work once in a question, however many of its files need it. */
  once<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.question ? (entryOf(this.answers, key, work) as Promise<T>) : work();
  }

  executable(): Promise<string> {
    return this.once("executable", () => Promise.resolve().then(() => this.findExecutable()));
  }

  /** All that the command prints in this folder. Throws a GitError rather than give a part of it. */
  async run(root: string, args: readonly string[], options: RunOptions = {}): Promise<string> {
    return (await this.runForBytes(root, args, options)).toString();
  }

  async runForBytes(root: string, args: readonly string[], options: RunOptions = {}): Promise<Buffer> {
    try {
      return await this.execute(await this.executable(), root, args, options);
    } catch (error) {
      if (error instanceof GitError && error.kind !== "cancelled" && !options.isQuiet) this.note(error.message);
      throw error;
    }
  }

  /** As `runForBytes`, for a caller that cannot wait. It holds the thread. */
  runNow(root: string, args: readonly string[]): Buffer {
    const ended = spawnSync(this.findExecutable(), argumentsFor(root, args), this.spawning({}));
    if (ended.status === 0) return ended.stdout;
    const complaints = ended.error ? "" : ended.stderr.toString();
    throw failureOf(root, complaints, ended.error?.message ?? `it ended with ${ended.status ?? ended.signal ?? ""}`);
  }

  private findExecutable(): string {
    if (!this.allowed) {
      throw new GitError("notAllowed", "Git is not run in a workspace that is not trusted. Trust it to use git.");
    }
    for (const command of [this.options.path ?? [], "git"].flat()) {
      const found = executableOf(command);
      if (found !== undefined) return found;
    }
    throw new GitError("missing", 'Git was not found. Install it and put it on PATH, or set "git.path" in the editor.');
  }

  private spawning({ config }: RunOptions) {
    return {
      env: environment(config),
      encoding: "buffer" as const,
      timeout: this.timeoutMs,
      maxBuffer: LARGEST_OUTPUT_MIB * 2 ** 20,
      windowsHide: true,
    };
  }

  private execute(executable: string, root: string, args: readonly string[], options: RunOptions): Promise<Buffer> {
    const signal = this.question?.signal;
    if (signal?.aborted) throw cancellation();
    const spawning = { ...this.spawning(options), signal };
    return new Promise((resolve, reject) => {
      const child = execFile(executable, argumentsFor(root, args), spawning, (error, stdout, stderr) => {
        const complaints = stderr.toString();
        const foundNothing = options.mayFindNothing && error?.code === 1 && !/^(?:fatal|error): /m.test(complaints);
        if (!error || foundNothing) resolve(stdout);
        else reject(this.errorOf(error, root, complaints));
      });
      // Git may exit before it has read its input. Its exit code tells why.
      child.stdin?.on("error", () => undefined).end(options.input ?? "");
    });
  }

  private get timeoutMs(): number {
    return this.options.timeoutMs ?? TIMEOUT_MS;
  }

  private errorOf(error: ExecFileException, root: string, stderr: string): GitError {
    if (error.code === "ABORT_ERR") return cancellation();
    if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
      const message = `Git's answer in ${root} is larger than ${LARGEST_OUTPUT_MIB} MiB, the most that is read. Ask about fewer files or commits.`;
      return new GitError("tooLarge", message);
    }
    if (error.killed) {
      const message = `Git took more than ${this.timeoutMs / 1000} s in ${root}, and was stopped. Try again, or run "git gc" there.`;
      return new GitError("timedOut", message);
    }
    return failureOf(root, stderr, `it ended with ${error.code ?? error.signal ?? "an error"}`);
  }
}

const argumentsFor = (root: string, args: readonly string[]) => [
  "-C",
  root,
  "--no-pager",
  "--literal-pathspecs",
  ...args,
];

export const cancellation = () => new GitError("cancelled", "The question was cancelled.");
