import * as vscode from "vscode";
import type { Session, SessionFilter } from "../../model/session";
import type { App } from "../app";
import type { Shown } from "../follow-changes";
import { describeFilters, sessionFilterOf, type Filters } from "./filters";

const KEY = "backstory.sessions.scope";

interface Choices {
  allProjects: boolean;
  filters: Filters;
}

/** Which sessions the user is looking at: this repository's or all, and through which filters. Kept per workspace. */
export class SessionScope implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private choices: Choices;

  constructor(private readonly app: App) {
    this.choices = app.context.workspaceState.get<Choices>(KEY, { allProjects: false, filters: {} });
    this.tellMenus();
  }

  /** A window with no folder has no repository to keep to. */
  get allProjects(): boolean {
    return this.choices.allProjects || this.app.workspace().length === 0;
  }

  get filters(): Readonly<Filters> {
    return this.choices.filters;
  }

  /** What to ask the service for: the scope, narrowed by the chosen filters or by others. */
  sessionFilter(filters = this.filters): SessionFilter {
    return { ...sessionFilterOf(filters, Date.now()), workspace: this.allProjects ? undefined : this.app.workspace() };
  }

  /** For a view of the sessions in scope. Those that it lists now count too, since one may leave the scope. */
  shown(listed: readonly Session[] = []): Shown {
    return this.allProjects ? "everything" : { workspace: this.app.workspace(), sessions: listed.map(({ id }) => id) };
  }

  async change(choices: Partial<Choices>): Promise<void> {
    this.choices = { ...this.choices, ...choices };
    this.tellMenus();
    this.changed.fire();
    await this.app.context.workspaceState.update(KEY, this.choices);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private tellMenus(): void {
    const { allProjects, filters } = this.choices;
    void vscode.commands.executeCommand("setContext", "backstory.sessions.allProjects", allProjects);
    void vscode.commands.executeCommand("setContext", "backstory.sessions.filtered", describeFilters(filters) !== "");
  }
}
