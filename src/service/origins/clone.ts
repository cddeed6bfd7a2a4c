// The sessions that a clone holds in its refs.
import { Files, type HeldBytes, heldInMemory } from "../../agents/reading/bytes";
import { baseName, parentOf } from "../../model/paths";
import { present } from "../../model/text";
import type { Author } from "../../model/session";
import { type Blob, bytesOf, bytesOfNow } from "../../repository/blobs";
import { exists } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { mayHaveSessionRefs, SESSION_REFS, sessionRefsStamp } from "../../repository/session-refs";
import type { IndexStore } from "../../store/index-store";
import type { FoundFile } from "../indexing/scan";
import { blobFilesAt, type CloneView, type Layout, type Ref } from "./layout";
import type { Carrier, FoundOrigins } from "./origin";

/** Each is loaded only for a clone that has such refs. */
const LAYOUTS: (() => Promise<Layout>)[] = [
  // Backstory's own.
  async () => (await import("../sharing/shared-layout")).sharedLayout,

  // Entire's.
];

const REF_FORMAT = "--format=%(objecttype)%00%(refname)%00%(objectname)%00%(authorname)%00%(authoremail)";
const NEWLINE = Buffer.from("\n");
/** A timeline asks for one transcript page by page. */
const KEPT_FOR_MS = 30_000;

export class Clone implements Carrier {
  readonly kind = "clone";
  private readonly root: string;
  /** By id, the blobs of the files that are being indexed. */
  private loaded?: ReadonlyMap<string, Buffer>;
  private lastOpened?: { address?: string; files: Files; timer: NodeJS.Timeout };

  /** `path` is its `commonDir`. */
  constructor(
    readonly path: string,
    private readonly git: Git,
    private readonly index: IndexStore,
  ) {
    this.root = baseName(path) === ".git" ? (parentOf(path) ?? path) : path;
  }

  stamp(): string {
    return sessionRefsStamp(this.path);
  }

  async origins(): Promise<FoundOrigins> {
    const { root, path: commonDir, index } = this;
    const isRead = exists(commonDir) && mayHaveSessionRefs(commonDir) && !index.exclusions.test()({ gitRoot: root });
    if (!isRead) return { origins: [], unreadable: [] };
    const git = this.git.forQuestion();
    const [refs, email] = await Promise.all([
      this.refs(git),
      git.run(root, ["config", "user.email"], { mayFindNothing: true }),
    ]);
    const isUser = (author?: Author) => author?.email?.toLowerCase() === email.trim().toLowerCase();
    const view: CloneView = { root, commonDir, git, refs, isUser, index };
    const found = await Promise.all(LAYOUTS.map(async (load) => (await load())(view)));
    return { origins: found.flatMap((one) => one.origins), unreadable: found.flatMap((one) => one.unreadable) };
  }

  async withFiles(files: readonly FoundFile[], read: () => Promise<void>): Promise<void> {
    const blobs = files.flatMap((file) => Object.values(blobFilesAt(file)).flat());
    // If git lacks one of them, each file is read by itself, and only that one fails.
    this.loaded = await bytesOf(this.git.forQuestion(), this.root, blobs).catch(() => undefined);
    try {
      await read();
    } finally {
      this.loaded = undefined;
    }
  }

  open(file: Pick<FoundFile, "path" | "address">): Files {
    if (this.lastOpened && this.lastOpened.address === file.address) return this.lastOpened.files;
    const held = Object.entries(blobFilesAt(file)).map(([path, blobs]) => [path, this.joined(blobs)] as const);
    const files = Files.only(new Map(held));
    clearTimeout(this.lastOpened?.timer);
    const timer = setTimeout(() => (this.lastOpened = undefined), KEPT_FOR_MS).unref();
    this.lastOpened = { address: file.address, files, timer };
    return files;
  }

  private joined(blobs: readonly Blob[]): HeldBytes {
    const parts = blobs.map((blob) => this.loaded?.get(blob.id) ?? bytesOfNow(this.git, this.root, blob));
    const [first, second] = parts;
    const bytes = first && !second ? first : Buffer.concat(parts.flatMap((part) => [NEWLINE, part]).slice(1));
    return heldInMemory(bytes, blobs.map(({ id }) => id).join());
  }

  private async refs(git: Git): Promise<Ref[]> {
    const lines = (await git.run(this.root, ["for-each-ref", REF_FORMAT, ...SESSION_REFS])).split("\n");
    return lines.flatMap((line) => {
      const [type, name = "", commit = "", authorName, email] = line.split("\0");
      const author = present<Author>({ name: authorName || undefined, email: email?.slice(1, -1) || undefined });
      return type === "commit" ? { name, commit, author } : [];
    });
  }
}
