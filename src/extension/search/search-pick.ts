import * as vscode from "vscode";
import { NO_WORDS, parseQuery } from "../../model/search/words";
import { Throttler } from "../../model/throttler";
import { dotted } from "../../report/joined";
import { repairsNote } from "../../report/search-wording";
import { followChanges } from "../follow-changes";
import { guarded } from "../guarded";
import { type App, progressText } from "../app";
import { type Invocation, invoke } from "../invoke";
import { agentMark } from "../rows/agent-mark";
import { pickText } from "../rows/wording";
import { describeFilters } from "../sessions/filters";
import type { SessionScope } from "../sessions/session-scope";
import { searchItems } from "./search-items";

const PAGE_SIZE = 20;
const QUERY_KEY = "backstory.search.query";

/** An item either `opens` a session, or `does` something that keeps the list open. */
type Item = vscode.QuickPickItem & { opens?: Invocation; does?: () => unknown };

const action = (label: string, icon: string, does?: () => unknown): Item => ({
  label,
  iconPath: new vscode.ThemeIcon(icon),
  does,
});

/** Searches the sessions in scope as the user types. It lives until it is hidden. */
class SearchPick {
  private readonly pick = vscode.window.createQuickPick<Item>();
  private limit = PAGE_SIZE;
  private shownQuery?: string;
  private isOpen = true;
  private readonly searches = new Throttler(async (signal) => {
    const items = await this.items(signal);
    if (!signal.aborted) this.show(items);
  });

  constructor(
    private readonly app: App,
    private readonly scope: SessionScope,
  ) {}

  async open(): Promise<void> {
    const { app, pick, scope } = this;
    const search = guarded(app, "search", () => this.search());
    // New records do not cancel a search, or a busy agent would keep any from ending.
    const searchAgain = guarded(app, "search", () => this.whileBusy(this.searches.now()));
    pick.placeholder = 'What you remember, an identifier, a path or a "quoted phrase"';
    pick.value = app.context.workspaceState.get(QUERY_KEY, "");
    // The editor would put the ranked lines in an order of its own. It has this switch, though its types do not.
    Object.assign(pick, { sortByLabel: false });
    const listeners = vscode.Disposable.from(
      pick.onDidChangeValue(() => {
        this.limit = PAGE_SIZE;
        return search();
      }),
      scope.onDidChange(search),
      this.searches,
      followChanges(app, () => scope.shown(), searchAgain),
      pick.onDidAccept(guarded(app, "open the session", () => this.accept())),
      pick.onDidTriggerButton(
        guarded(app, "change the scope", () => scope.change({ allProjects: !scope.allProjects })),
      ),
      pick.onDidHide(() => {
        this.isOpen = false;
        void app.context.workspaceState.update(QUERY_KEY, pick.value);
        listeners.dispose();
      }),
      pick,
    );
    const searched = search();
    pick.show();
    await searched;
  }

  /** For a new query, scope or page, which makes the search under way stale. */
  private search(): Promise<void> {
    return this.whileBusy(this.searches.restart());
  }

  private async whileBusy(searching: Promise<void>): Promise<void> {
    const { app, pick, scope } = this;
    const where = scope.allProjects ? "Search All Projects" : "Search This Repository";
    pick.title = dotted(where, describeFilters(scope.filters), progressText(app.indexState));
    const icon = scope.allProjects ? "repo" : "globe";
    const tooltip = scope.allProjects ? "Search This Repository" : "Search All Projects";
    pick.buttons = app.workspace().length > 0 ? [{ iconPath: new vscode.ThemeIcon(icon), tooltip }] : [];
    pick.busy = true;
    try {
      await searching;
    } finally {
      if (this.isOpen) pick.busy = this.searches.isBusy;
    }
  }

  private async items(signal: AbortSignal): Promise<Item[]> {
    const { app, pick, scope, limit } = this;
    if (pick.value.trim() === "") return [];
    if (parseQuery(pick.value).length === 0) return [action(NO_WORDS, "info")];
    const results = await app.service
      .withSignal(signal)
      .search(pick.value, { ...scope.sessionFilter(), limit: limit + 1 });
    if (results.length === 0) return this.waysOut();
    const repairs = repairsNote(results);
    const items = searchItems(results.slice(0, limit), scope.allProjects, Date.now()).map(
      ({ agent, target, ...text }): Item => ({
        ...text,
        iconPath: agent ? vscode.Uri.parse(agentMark(agent)) : new vscode.ThemeIcon("blank"),
        opens: ["backstory.openSession", target],
      }),
    );
    const more = action("Show More Sessions", "ellipsis", () => {
      this.limit += PAGE_SIZE;
      return this.search();
    });
    if (repairs) items.unshift(action(pickText(repairs), "info"));
    return results.length > limit ? [...items, more] : items;
  }

  private waysOut(): Item[] {
    const { scope } = this;
    const items = [action("No session mentions this. Try other words.", "info")];
    if (describeFilters(scope.filters)) {
      items.push(action("Clear Filters", "clear-all", () => scope.change({ filters: {} })));
    }
    if (!scope.allProjects) {
      items.push(action("Search All Projects", "globe", () => scope.change({ allProjects: true })));
    }
    return items;
  }

  private show(items: Item[]): void {
    const { pick } = this;
    if (!this.isOpen) return;
    // More lines for the same query keep the user's place.
    const isSameQuery = this.shownQuery === pick.value;
    const at = isSameQuery ? pick.items.findIndex((item) => pick.activeItems.includes(item)) : -1;
    this.shownQuery = pick.value;
    pick.keepScrollPosition = isSameQuery;
    pick.items = items.map((item) => ({ ...item, alwaysShow: true }));
    // A note may stand above the best session, which Enter should still open.
    const active = at > 0 && at < items.length ? at : items.findIndex(({ opens }) => opens);
    if (active > 0) pick.activeItems = pick.items.slice(active, active + 1);
  }

  private async accept(): Promise<void> {
    const { pick } = this;
    let item = pick.selectedItems.at(0);
    // Enter right after typing means the best answer to what was typed, not a line of the query before.
    if (this.shownQuery !== pick.value) {
      await this.searches.restart();
      item = this.isOpen ? pick.items.find(({ opens }) => opens) : undefined;
    }
    await item?.does?.();
    if (!item?.opens) return;
    pick.hide();
    await invoke(...item.opens);
  }
}

export const searchSessions = (app: App, scope: SessionScope): Promise<void> => new SearchPick(app, scope).open();
