// Lists the secrets in the sessions in scope, then one secret's events.
import * as vscode from "vscode";
import type { FoundSecrets, SecretPlace } from "../../model/secrets";
import { formatDateTime, plural } from "../../report/format";
import { dotted } from "../../report/joined";
import { bySecret, nameOfSecret, NOT_EVERYTHING, spreadOf } from "../../report/secret-wording";
import type { App } from "../app";
import { invoke } from "../invoke";
import { notify } from "../notify";
import { pickText } from "../rows/wording";
import { describeFilters } from "../sessions/filters";
import type { SessionScope } from "../sessions/session-scope";
import { redactSecrets } from "./redact-secrets";

type Places = [SecretPlace, ...SecretPlace[]];
type Item = vscode.QuickPickItem & { does?: () => unknown };

const icon = (id: string) => new vscode.ThemeIcon(id);
const separator = (): Item => ({ label: "", kind: vscode.QuickPickItemKind.Separator });

async function choose(title: string, placeHolder: string, items: Item[]): Promise<void> {
  const item = await vscode.window.showQuickPick(items, {
    title,
    placeHolder,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  await item?.does?.();
}

class SecretsPick {
  private readonly titles: Map<string, string>;
  private readonly secrets: Places[];

  constructor(
    found: FoundSecrets,
    private readonly title: string,
    private readonly redact: (places: SecretPlace[]) => Promise<void>,
  ) {
    this.titles = new Map(found.sessions.map(({ id, title }) => [id, title]));
    this.secrets = bySecret(found.places);
  }

  showAll(): Promise<void> {
    return choose(this.title, "Choose a secret to see where it is. Each should be rotated", [
      // First, since six secrets fill the list.
      {
        label: "Choose Secrets to Redact…",
        iconPath: icon("trash"),
        alwaysShow: true,
        does: () => this.chooseToRedact(),
      },
      separator(),
      ...this.secrets.map((places) => ({ ...this.itemOf(places), does: () => this.showOne(places) })),
    ]);
  }

  private itemOf(places: Places): vscode.QuickPickItem {
    const [first] = places;
    return {
      label: pickText(nameOfSecret(first)),
      iconPath: icon("key"),
      description: dotted(spreadOf(places), first.secretId),
      detail: pickText(this.titles.get(first.sessionId) ?? ""),
    };
  }

  private showOne(places: Places): Promise<void> {
    const events = places.map(({ sessionId, eventId, where, timestamp }): Item => ({
      label: pickText(where),
      iconPath: icon("go-to-file"),
      description: pickText(dotted(timestamp && formatDateTime(timestamp), this.titles.get(sessionId))),
      does: () => invoke("backstory.openSession", { sessionId, eventId }),
    }));
    return choose(pickText(dotted(nameOfSecret(places[0]), spreadOf(places))), "Choose an event to open it", [
      ...events,
      separator(),
      { label: "Redact This Secret…", iconPath: icon("trash"), alwaysShow: true, does: () => this.redact(places) },
      { label: "Back to All Secrets", iconPath: icon("arrow-left"), alwaysShow: true, does: () => this.showAll() },
    ]);
  }

  private async chooseToRedact(): Promise<void> {
    const items = this.secrets.map((places) => ({ ...this.itemOf(places), places }));
    const options = {
      title: "Redact Secrets",
      placeHolder: "Tick the secrets to take out of the index and the archive",
    };
    const chosen = await vscode.window.showQuickPick(items, {
      ...options,
      canPickMany: true,
      matchOnDescription: true,
    });
    if (chosen?.length) await this.redact(chosen.flatMap(({ places }) => places));
  }
}

export async function findSecrets(app: App, scope: SessionScope): Promise<void> {
  const filter = scope.sessionFilter();
  const progress = { location: vscode.ProgressLocation.Notification, title: "Looking for secrets", cancellable: true };
  const found = await vscode.window.withProgress(progress, async (_, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    // A session that is not read yet would pass for a clean one.
    await app.refresh();
    return app.service
      .withSignal(cancellation.signal)
      .secrets(filter)
      .catch((error: unknown) => {
        if (!cancellation.signal.aborted) throw error;
      });
  });
  if (!found) return;
  const [warning, ...more] = found.warnings;
  if (warning)
    notify("warning", more.length > 0 ? `${warning} So it is with ${plural(more.length, "more session")}.` : warning);
  const where = dotted(scope.allProjects ? "all projects" : "this repository", describeFilters(scope.filters));
  if (found.places.length === 0) {
    notify("info", `No secret was found in ${plural(found.sessionCount, "session")} (${where}). ${NOT_EVERYTHING}`);
    return;
  }
  const title = `${plural(bySecret(found.places).length, "Secret")} in ${where}`;
  await new SecretsPick(found, title, (places) => redactSecrets(app, filter, places)).showAll();
}
