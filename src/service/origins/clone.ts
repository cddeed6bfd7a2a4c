// The sessions that a clone holds in its refs.
import { Files, type HeldBytes, heldInMemory } from "../../agents/reading/bytes";
import { baseName, parentOf } from "../../model/paths";
import type { Author } from "../../model/session";
import { type Blob, bytesOf, bytesOfNow } from "../../repository/blobs";
import { exists } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { mayHaveSessionRefs, sessionRefsStamp } from "../../repository/session-refs";
import type { IndexStore } from "../../store/index-store";
import type { FoundFile } from "../indexing/scan";
import { joinChunks } from "./chunks";
import { blobFilesAt, type CloneView, type Layout } from "./layout";
import type { Carrier, FoundOrigins } from "./origin";
import { sessionRefsOf } from "./refs";

/** Each is loaded only for a clone that has such refs. */
const LAYOUTS: (() => Promise<Layout>)[] = [
  // Backstory's own.
  async () => (await import("../sharing/shared-layout")).sharedLayout,

  // Entire's.
  async () => (await import("./entire/entire-layout")).entireLayout,
];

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
      sessionRefsOf(git, root),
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
    return heldInMemory(joinChunks(parts), blobs.map(({ id }) => id).join());
  }
}
