import * as vscode from "vscode";
import { dotted } from "../../report/joined";
import { readTime } from "../../report/typed-time";
import type { App } from "../app";
import { agentMark } from "../rows/agent-mark";
import { withoutIcons } from "../rows/wording";
import {
  describeFilters,
  FIELDS,
  KINDS,
  loadChoices,
  valueLabel,
  whyNoTime,
  type Field,
  type Filters,
} from "./filters";
import type { SessionScope } from "./session-scope";

const TITLE = "Filter Sessions";

/** An item without a value clears. */
type Item<Value> = vscode.QuickPickItem & { value?: Value };
type TimeItem = Item<string> & { isRefused?: true };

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

/** What was typed as an item: the time that it means, or why it is refused. */
function typedItem(filters: Filters, field: "since" | "until", typed: string): TimeItem {
  const refusal = whyNoTime(filters, field, typed, Date.now());
  if (refusal === undefined) return { value: typed, label: valueLabel(field, typed), alwaysShow: true };
  const iconPath = new vscode.ThemeIcon("warning");
  return { label: withoutIcons(typed), detail: refusal, iconPath, alwaysShow: true, isRefused: true };
}

/** Offers the days that have a session, and takes any other time that is typed. */
function pickTime(filters: Filters, field: "since" | "until", items: Item<string>[]): Promise<TimeItem | undefined> {
  const offered = items.filter(({ value }) => value === undefined || !whyNoTime(filters, field, value, Date.now()));
  const pick = vscode.window.createQuickPick<TimeItem>();
  pick.title = TITLE;
  pick.placeholder = `${KINDS[field].name}: choose a day, or type a date (2026-03-01), a weekday or a span (7d)`;
  pick.matchOnDescription = true;
  pick.items = offered;
  pick.onDidChangeValue((text) => {
    const typed = text.trim();
    const isTime = readTime(typed, "start", Date.now()) !== undefined;
    const isPartOfOffer = ({ label, description = "" }: TimeItem) =>
      `${label} ${description}`.toLowerCase().includes(typed.toLowerCase());
    pick.items = !isTime && offered.some(isPartOfOffer) ? offered : [typedItem(filters, field, typed)];
  });
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      if (!item || item.isRefused) return;
      resolve(item);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

async function pickValue(app: App, scope: SessionScope, field: Field): Promise<Item<string> | undefined> {
  const items = valueItems(app, scope, field);
  if (field === "since" || field === "until") return pickTime(scope.filters, field, await items);
  return vscode.window.showQuickPick(items, { title: TITLE, placeHolder: KINDS[field].name, matchOnDescription: true });
}

/** Asks what to filter by, then for its value. */
export async function pickFilter(app: App, scope: SessionScope): Promise<void> {
  const picked = await vscode.window.showQuickPick(fieldItems(scope), { title: TITLE, placeHolder: "Filter by" });
  if (!picked) return;
  const field = picked.value;
  if (!field) return scope.change({ filters: {} });
  const choice = await pickValue(app, scope, field);
  if (choice) await scope.change({ filters: { ...scope.filters, [field]: choice.value } });
}
