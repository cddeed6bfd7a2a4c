import * as vscode from "vscode";
import type { Session } from "../../model/session";
import { dotted } from "../../report/joined";
import type { RemoteService } from "../../service/process/rpc";
import { type App, progressText } from "../app";
import type { Row } from "../rows/row";
import { RowTree, type Content } from "../rows/row-tree";
import { whyEmpty } from "../rows/why-empty";
import { describeFilters } from "./filters";
import { dayRows, groupFields, groupRows, pinnedRows } from "./group-rows";
import { pickFilter } from "./pick-filter";
import type { Grouping, Layout } from "./session-rows";
import type { SessionScope } from "./session-scope";
import { UnreadNotice } from "./unread-notice";

const VIEW_ID = "backstory.sessions";
const GROUPING_KEY = `${VIEW_ID}.grouping`;
const PAGE_SIZE = 200;
const OUT_OF_DATE = "The latest transcripts could not be read. Backstory: Show Log says why.";

const GROUPINGS: { grouping: Grouping; label: string; icon: string }[] = [
  { grouping: "day", label: "Day", icon: "calendar" },
  { grouping: "branch", label: "Branch", icon: "git-branch" },
  { grouping: "agent", label: "Agent", icon: "hubot" },
  { grouping: "author", label: "Author", icon: "person" },
];

/** The sessions in scope: the pinned ones, then the others, newest first. */
export class SessionsView implements vscode.Disposable {
  private readonly tree: RowTree;
  private readonly notice: UnreadNotice;
  private readonly owned: vscode.Disposable;
  private limit = PAGE_SIZE;
  private isEmpty = true;

  constructor(
    private readonly app: App,
    private readonly scope: SessionScope,
  ) {
    this.tree = new RowTree(app, VIEW_ID, (service) => this.load(service));
    this.notice = new UnreadNotice(app, this.tree.view, () => this.tree.update());
    this.owned = vscode.Disposable.from(
      this.tree,
      this.notice,
      app.onDidChangeIndexState(() => this.describe()),
      scope.onDidChange(() => this.showFirst(PAGE_SIZE)),
    );
  }

  get selectedSession(): string | undefined {
    return this.tree.selectedSession;
  }

  showMore(): void {
    this.showFirst(this.limit + PAGE_SIZE);
  }

  async pickFilter(): Promise<void> {
    await pickFilter(this.app, this.scope);
  }

  async pickGrouping(): Promise<void> {
    const items = GROUPINGS.map(({ icon, ...item }) => ({
      ...item,
      description: item.grouping === this.grouping ? "current" : undefined,
      iconPath: new vscode.ThemeIcon(icon),
    }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "Group sessions by" });
    if (!picked) return;
    await this.app.context.workspaceState.update(GROUPING_KEY, picked.grouping);
    this.showFirst(PAGE_SIZE);
  }

  dispose(): void {
    this.owned.dispose();
  }

  private get grouping(): Grouping {
    return this.app.context.workspaceState.get<Grouping>(GROUPING_KEY, "day");
  }

  private showFirst(count: number): void {
    this.limit = count;
    this.tree.redraw();
  }

  /** A message would hide the welcome text, so an empty view names its filters in its header. */
  private describe(): void {
    const { indexState } = this.app;
    const { view } = this.tree;
    const filters = describeFilters(this.scope.filters);
    view.description = dotted(
      progressText(indexState),
      this.isEmpty && filters,
      this.scope.allProjects && "All projects",
    );
    const notes = [filters && `Filtered by ${filters}`, indexState.kind === "failed" && OUT_OF_DATE];
    view.message = this.isEmpty ? "" : dotted(...notes);
  }

  private async load(service: RemoteService): Promise<Content> {
    const { grouping, scope } = this;
    const filesOf = (id: string) => this.app.service.filesWithChanges(id);
    const layout = { grouping, allProjects: scope.allProjects, filesOf, now: Date.now() };
    let rows: Row[] = [];
    try {
      const [pinned, others] = await Promise.all([
        service.listSessions({ ...scope.sessionFilter(), pinned: true }),
        this.loadUnpinned(service, layout),
      ]);
      rows = [...pinnedRows(pinned, layout), ...others.rows];
      if (rows.length === 0) {
        // A session that came between the two questions is announced, and shown then.
        const empty = (await whyEmpty(this.app, service, scope.sessionFilter())) ?? "reading";
        return { rows: { empty }, shown: "everything" };
      }
      return { rows: [...this.notice.rows, ...rows], shown: scope.shown([...pinned, ...others.sessions]) };
    } finally {
      this.isEmpty = rows.length === 0;
      this.describe();
    }
  }

  private async loadUnpinned(service: RemoteService, layout: Layout): Promise<{ rows: Row[]; sessions: Session[] }> {
    const { limit } = this;
    const filter = { ...this.scope.sessionFilter(), pinned: false };
    if (layout.grouping === "day") {
      const sessions = await service.listSessions({ ...filter, limit: limit + 1 });
      return { rows: dayRows(sessions, layout, limit), sessions };
    }
    const groups = await service.sessionGroups(filter, groupFields(layout));
    const rows = groupRows(groups, layout, limit, ({ id }, most) =>
      this.app.service.sessionsInGroup({ ...filter, limit: most }, id),
    );
    return { rows, sessions: groups.map(({ newest }) => newest) };
  }
}
