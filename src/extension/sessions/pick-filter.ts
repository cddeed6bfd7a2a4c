import * as vscode from "vscode";
import { dotted } from "../../report/joined";
import type { App } from "../app";
import { agentMark } from "../rows/agent-mark";
import { withoutIcons } from "../rows/wording";
import { describeFilters, FIELDS, KINDS, loadChoices, valueLabel, type Field } from "./filters";
import type { SessionScope } from "./session-scope";

const TITLE = "Filter Sessions";

/** An item without a value clears. */
type Item<Value> = vscode.QuickPickItem & { value?: Value };

function fieldItems({ filters }: SessionScope): Item<Field>[] {
  const items = FIELDS.map((field) => ({
    value: field,
    label: KINDS[field].name,
    description: filters[field] && withoutIcons(valueLabel(field, filters[field])),
    iconPath: new vscode.ThemeIcon(KINDS[field].icon),
  }));
  if (!describeFilters(filters)) return items;
  return [
    ...items,
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "Clear Filters", iconPath: new vscode.ThemeIcon("clear-all") },
  ];
}

/** The values of the sessions that pass the other filters, so that no choice leaves the view empty. */
async function valueItems({ service }: App, scope: SessionScope, field: Field): Promise<Item<string>[]> {
  const choices = await loadChoices(service, scope.sessionFilter({ ...scope.filters, [field]: undefined }), field);
  const current = scope.filters[field];
  const items = choices.map(({ value, label, description }) => ({
    value,
    label: withoutIcons(label),
    description: withoutIcons(dotted(value === current && "current", description)),
    iconPath: field === "agent" ? vscode.Uri.parse(agentMark(value)) : undefined,
  }));
  if (items.length === 0) return [{ label: "Any", description: "No session in view records one" }];
  return current === undefined ? items : [{ label: "Any", description: "Clears this filter" }, ...items];
}

/** Asks what to filter by, then for its value. */
export async function pickFilter(app: App, scope: SessionScope): Promise<void> {
  const picked = await vscode.window.showQuickPick(fieldItems(scope), { title: TITLE, placeHolder: "Filter by" });
  if (!picked) return;
  const field = picked.value;
  if (!field) return scope.change({ filters: {} });
  const choice = await vscode.window.showQuickPick(valueItems(app, scope, field), {
    title: TITLE,
    placeHolder: KINDS[field].name,
    matchOnDescription: true,
  });
  if (choice) await scope.change({ filters: { ...scope.filters, [field]: choice.value } });
}
