import type { FileAccess } from "../model/accesses";
import type { Analytics } from "../model/analytics";
import type {
  Diagnosis,
  FileHistoryEntry,
  IndexCounts,
  SearchResult,
  SessionAccesses,
  SessionFile,
} from "../model/answers";
import type { Session, SessionFilter } from "../model/session";
import { sumTallies } from "../model/tally";
import { doctor } from "./doctor";
import { Engine, type ServiceOptions } from "./engine";
import { type ByFileOptions, fileAccessOf, fileHistory, sessionFiles, sessionsByFile } from "./file-answers";
import { search } from "./search";

export type { ByFileOptions, ServiceOptions };

/**
 * The one door to the sessions of all agents. It brings its index up to date before it answers, at most once a second.
 * An `id` may be any unique prefix.
 */
export class SessionService {
  private constructor(private readonly engine: Engine) {}

  static open(options: ServiceOptions = {}): Promise<SessionService> {
    return Promise.resolve().then(() => new SessionService(new Engine(options)));
  }

  /** Reads what is new or changed, now. */
  refresh(): Promise<IndexCounts> {
    return this.engine.refresh();
  }

  /** Newest first. With no filter, those of every project. */
  async listSessions(filter: SessionFilter = {}): Promise<Session[]> {
    const catalog = await this.engine.current();
    return (await catalog.select(filter)).slice(0, filter.limit).map((entry) => catalog.session(entry));
  }

  async getSessionMetadata(id: string): Promise<Session | undefined> {
    const catalog = await this.engine.current();
    const entry = catalog.find(id);
    return entry && catalog.session(entry);
  }

  /** In time order; empty for an unknown id. */
  async extractFiles(id: string): Promise<FileAccess[]> {
    const entry = (await this.engine.current()).find(id);
    return entry ? this.engine.index.accesses.ofSession(entry.row).map(fileAccessOf) : [];
  }

  /**
   * Latest access first. An absolute path, or a relative one that exists, means that file (or all below that folder) in any
   * checkout of its repository. Anything else is a case-insensitive part of the recorded path.
   */
  sessionsByFile(path: string, options: ByFileOptions = {}): Promise<SessionAccesses[]> {
    return sessionsByFile(this.engine, path, options);
  }

  /** @internal Rejects with a UserError for an unknown or ambiguous id. */
  async requireSession(id: string): Promise<Session> {
    const catalog = await this.engine.current();
    return catalog.session(catalog.require(id));
  }

  /** @internal */
  async sessionFiles(id: string): Promise<SessionFile[]> {
    const entry = (await this.engine.current()).find(id);
    return entry ? sessionFiles(this.engine, entry) : [];
  }

  /** @internal For a file or folder. Sessions that edited come first. */
  fileHistory(path: string): Promise<FileHistoryEntry[]> {
    return fileHistory(this.engine, path);
  }

  /** @internal For one session id, or for all that a filter keeps. */
  async analytics(of: string | SessionFilter = {}): Promise<Analytics> {
    const catalog = await this.engine.current();
    const entries = typeof of === "string" ? [catalog.require(of)] : (await catalog.select(of)).slice(0, of.limit);
    const tallies = this.engine.index.sessions.tallies(entries.map(({ row }) => row));
    return sumTallies(
      entries.flatMap(({ row, session }) => {
        const tally = tallies.get(row);
        return tally ? { session, tally } : [];
      }),
    );
  }

  /** @internal */
  search(text: string, filter: SessionFilter = {}): Promise<SearchResult[]> {
    return search(this.engine, text, filter);
  }

  /** @internal */
  doctor(id?: string): Promise<Diagnosis> {
    return doctor(this.engine, id);
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}
