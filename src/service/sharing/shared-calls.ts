// What leaves of a tool call, at each level.
import { type FileChange, hunksOf } from "../../model/changes";
import type { FileTouch, ToolCall } from "../../model/events";
import { type GitAction, isTreeAction } from "../../model/git-actions";
import type { SharedCall, SharedFile } from "../../model/shared-format";
import type { GitEvidence } from "./git-evidence";
import type { RepositoryNames } from "./repository-names";

export type CallContent = Pick<SharedCall, "target" | "input" | "scripts" | "output" | "files" | "git" | "withheld">;

const unlessEmpty = <T>(items: T[]) => (items.length > 0 ? items : undefined);

/** The one form from which `hunksOf` gives the same hunks. The file's other lines stay here. */
function textOf(change: FileChange): Partial<SharedFile> {
  const { before, after, replacements, substitutions, hunks } = change;
  const isDiffed = !!hunks?.length || (before !== undefined && after !== undefined);
  if (!isDiffed && (replacements || after !== undefined)) {
    return replacements ? { replacements, substitutions } : { after, substitutions };
  }
  return { hunks: unlessEmpty(hunksOf(change)), substitutions };
}

/** The person's answers, in a shape that `questionAnswers` reads, without the options that were not picked. */
export function answersIn(call: ToolCall): CallContent | undefined {
  const answers = call.toolKind === "other" && call.files.length === 0 ? call.answers : undefined;
  if (!answers) return undefined;
  const questions = answers.map(({ question, answer, meaning }) => ({
    question,
    options: meaning ? [{ label: answer, description: meaning }] : undefined,
  }));
  const byPlace = Object.fromEntries(answers.map(({ answer }, at) => [at, answer]));
  return { input: { questions }, output: JSON.stringify({ answers: byPlace }) };
}

export class SharedCalls {
  constructor(
    private readonly names: RepositoryNames,
    private readonly evidence: GitEvidence,
    /** The session's own folder. */
    private readonly cwd: string | undefined,
  ) {}

  /** Ignored, or outside the repository. */
  isPrivate(path: string): boolean {
    return this.openName(path) === undefined;
  }

  /** What blame needs: the successful edits of tracked files, and the commits. */
  results(call: ToolCall, committed: ReadonlyMap<FileTouch, SharedFile>): CallContent {
    const isEdit = ({ operation, outcome = call.outcome }: FileTouch) => operation === "write" && outcome === "ok";
    const trackedName = (path: string) => this.evidence.ifTracked(this.names.nameOf(path));
    const edits = call.files.flatMap(
      (touch) => committed.get(touch) ?? (isEdit(touch) ? this.file(touch, trackedName) : []),
    );
    // A subject that git does not have may never have been meant for others.
    const commits = this.actionsOf(call).flatMap((action) =>
      action.kind === "commit"
        ? { ...action, subject: this.evidence.hasSubject(action.subject) ? action.subject : "" }
        : [],
    );
    return {
      files: unlessEmpty(edits),
      git: unlessEmpty(commits),
    };
  }

  /** Only for a call that names nothing private. */
  whole(call: ToolCall): CallContent {
    const files = call.files.flatMap((touch) => this.file(touch, (path) => this.openName(path)));
    // The input and output of such an edit only repeat its diff.
    const isDiff = call.toolKind === "edit" && files.length > 0 && call.files.every(({ change }) => change);
    const scripts = call.scripts?.map(({ text, cwd }) => ({ text, folder: this.names.nameOf(cwd) }));
    return {
      target: call.target,
      input: isDiff ? undefined : call.input,
      scripts,
      output: isDiff && call.outcome === "ok" ? undefined : call.output,
      files: unlessEmpty(files),
      git: unlessEmpty(this.actionsOf(call)),
    };
  }

  private openName(path: string): string | undefined {
    const name = this.names.nameOf(path);
    return name === undefined || this.evidence.ignores(name) ? undefined : name;
  }

  private file(touch: FileTouch, nameOf: (path: string) => string | undefined): SharedFile | [] {
    const { operation, outcome, inferred, change } = touch;
    const path = nameOf(touch.path);
    if (path === undefined) return [];
    if (!change) return { path, did: operation, outcome, inferred };
    const from = change.from === undefined ? undefined : nameOf(change.from);
    // The diff of a move shows lines of the file that it came from.
    const text = change.from !== undefined && from === undefined ? {} : textOf(change);
    return { path, did: change.kind, from, outcome, inferred, ...text };
  }

  /** Those in this repository. */
  private actionsOf({ gitActions = [] }: ToolCall): GitAction[] {
    return gitActions.flatMap((action): GitAction | [] => {
      if (action.kind !== "commit" && !isTreeAction(action)) return [];
      const folder = this.names.nameOf(action.folder ?? this.cwd);
      if (folder === undefined) return [];
      if (action.kind === "commit") return { ...action, folder: undefined };
      return { ...action, folder, paths: action.paths?.flatMap((path) => this.names.nameOf(path) ?? []) };
    });
  }
}
