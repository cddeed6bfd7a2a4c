interface GitOptions {
  input?: string;
  timeoutMs?: number;
  /** Nothing, in place of what git had printed when it failed or ran out of time. */
  onlyWhole?: boolean;
}

/** What git prints, or nothing if it fails with no output or is not installed. It changes and fetches nothing. */
export async function runGit(root: string, args: string[], options: GitOptions = {}): Promise<string | undefined> {
  const { execFile } = await import("node:child_process"); // Loading it costs a warm query milliseconds.
  const settings = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "log.showSignature=false"];
  // A hook's GIT_DIR would name another repository, and a partial clone would fetch what it lacks.
  const own = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };
  const spawning = {
    env: { ...process.env, ...own },
    timeout: options.timeoutMs ?? 5000,
    maxBuffer: 64_000_000,
    windowsHide: true,
  };
  return new Promise((resolve) => {
    const child = execFile("git", ["-C", root, ...settings, ...args], spawning, (error, output) => {
      resolve(error && (options.onlyWhole || !output) ? undefined : output);
    });
    child.stdin?.on("error", () => undefined).end(options.input ?? "");
  });
}
