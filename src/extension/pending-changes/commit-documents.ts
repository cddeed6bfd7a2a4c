import { basename, join } from "node:path";
import * as vscode from "vscode";
import { slashed } from "../../model/paths";
import type { App } from "../app";
import type { DiffTarget } from "../invoke";
import { oneLine } from "../rows/wording";

const SCHEME = "backstory-commit";
const SHORT_ID = 7;
/** What VS Code opens in a preview, which fails on an empty side. */
const MEDIA = /\.(?:png|jpe?g|jpe|gif|bmp|ico|webp|avif|svg|mp3|wav|og[ga]|mp4|webm)$/i;

/** In place of a commit, for the empty side of a new or deleted file. */
const NO_COMMIT = "empty";

/** The commit is the address's authority. In a query it would keep VS Code's preview from loading an image. */
const uriOf = (file: string, commit = NO_COMMIT) =>
  vscode.Uri.from({ scheme: SCHEME, authority: commit, path: slashed(file).replace(/^(?!\/)/, "/") });

/** A Windows drive has a slash before it in an address. */
const fileOf = ({ path }: vscode.Uri) => path.replace(/^\/(?=[a-z]:)/i, "");

/** Undefined for another kind of address, and for the empty side of a diff. */
export const committedVersionOf = (uri: vscode.Uri): { path: string; revision: string } | undefined =>
  uri.scheme === SCHEME && uri.authority !== NO_COMMIT ? { path: fileOf(uri), revision: uri.authority } : undefined;

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** Files as a commit has them. A read-only file system gives bytes, so VS Code can show images and any encoding. */
export class CommitDocuments implements vscode.FileSystemProvider, vscode.Disposable {
  readonly onDidChangeFile = () => this.watch();
  readonly createDirectory = refuse;
  readonly readDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
  private readonly registration = vscode.workspace.registerFileSystemProvider(SCHEME, this, {
    isReadonly: true,
    isCaseSensitive: true,
  });

  constructor(private readonly app: App) {}

  async showDiff({ root, base, head, label, fromLabel = label, status, line = 1 }: DiffTarget): Promise<void> {
    const before = uriOf(join(root, fromLabel), status === "added" ? undefined : base);
    const isOnDisk = !head && status !== "deleted";
    const after = isOnDisk
      ? vscode.Uri.file(join(root, label))
      : uriOf(join(root, label), status === "deleted" ? undefined : head);
    const title = `${oneLine(basename(label))} (${head?.slice(0, SHORT_ID) ?? "Working Tree"})`;
    const how = { preserveFocus: true, selection: new vscode.Range(line - 1, 0, line - 1, 0) };
    if (MEDIA.test(label) && (status === "added" || status === "deleted")) {
      await vscode.commands.executeCommand(
        "vscode.open",
        status === "added" ? after : before,
        { preserveFocus: true },
        title,
      );
    } else await vscode.commands.executeCommand("vscode.diff", before, after, title, how);
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    if (uri.authority === NO_COMMIT) return new Uint8Array();
    const bytes = await this.app.service.committedFile(fileOf(uri), uri.authority);
    // VS Code also asks about a file's folders and neighbours.
    if (!bytes) throw vscode.FileSystemError.FileNotFound(uri);
    return bytes;
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await this.readFile(uri)).length };
  }

  /** A commit never changes. */
  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  dispose(): void {
    this.registration.dispose();
  }
}
