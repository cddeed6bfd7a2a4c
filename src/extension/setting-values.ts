// The editor hands over whatever the user typed into settings.json. This file makes a usable value of it.
import { type Prices, readPrices } from "../model/analytics/prices";
import { isAbsolutePath } from "../model/paths";

/** The sound part of what was given, or the default. `problem` is a sentence about the rest. */
interface Checked<Value> {
  value: Value;
  problem?: string;
}

/** `given` is undefined for a setting that is not set. */
type Check<Value> = (given: unknown) => Checked<Value>;

const isPath = (value: unknown): value is string => typeof value === "string" && !value.includes("\0");

function oneOf<Value>(allowed: readonly Value[], byDefault: Value): Check<Value> {
  return (given = byDefault) => {
    if (allowed.includes(given as Value)) return { value: given as Value };
    const choices = allowed.map((value) => JSON.stringify(value)).join(" or ");
    return { value: byDefault, problem: `It must be ${choices}, so ${JSON.stringify(byDefault)} is used.` };
  };
}

const flag = (byDefault: boolean) => oneOf([true, false], byDefault);

/** A lone path counts as a list of one. */
function paths(given: unknown): Checked<string[]> {
  const entries: unknown[] = [given ?? []].flat();
  const value = entries.filter(isPath);
  if (value.length === entries.length) return { value };
  return { value, problem: "It must be a list of paths. What is no path is ignored." };
}

function mappings(given: unknown = {}): Checked<Record<string, string>> {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    return { value: {}, problem: "It must be an object of recorded folders and the folders that they are here." };
  }
  const isRecordedFolder = (from: string) => isPath(from) && (isAbsolutePath(from) || /^~(?:[\\/]|$)/.test(from));
  const isSound = (entry: [string, unknown]): entry is [string, string] =>
    isRecordedFolder(entry[0].trim()) && isPath(entry[1]);
  const entries: [string, unknown][] = Object.entries(given);
  const value = Object.fromEntries(entries.filter(isSound));
  const wrong = entries.find((entry) => !isSound(entry));
  if (!wrong) return { value };
  return { value, problem: `"${wrong[0]}" is ignored: a mapping leads from an absolute path to a path.` };
}

function days(given: unknown = 0): Checked<number> {
  if (typeof given === "number" && Number.isInteger(given) && given >= 0) return { value: given };
  return { value: 0, problem: "It must be a whole number of days, so the limit stays as it was." };
}

function onePath(given: unknown = ""): Checked<string> {
  if (isPath(given)) return { value: given.trim() };
  return { value: "", problem: "It must be a path, so the folder stays as it was." };
}

function prices(given: unknown = {}): Checked<Prices> {
  const { prices: value, problem } = readPrices(given);
  return { value, problem };
}

/** Every setting that Backstory reads. A test holds these against package.json. */
const CHECKS = {
  "backstory.archive": flag(true),
  "backstory.autoFetch": flag(false),
  "backstory.blame.hover": oneOf(["currentLine", "everyLine", "annotations", "off"] as const, "currentLine"),
  "backstory.blame.lineNote": flag(false),
  "backstory.blame.statusBar": flag(true),
  "backstory.excludedProjects": paths,
  "backstory.export.maskSecrets": flag(true),
  "backstory.pathMappings": mappings,
  "backstory.prices": prices,
  "backstory.retentionDays": days,
  "backstory.syncFolder": onePath,
  "backstory.transcriptFolders": paths,
  "git.path": paths,
};

export type SettingId = keyof typeof CHECKS;
export type SettingValue<Id extends SettingId> = ReturnType<(typeof CHECKS)[Id]>["value"];

export const SETTING_IDS = Object.keys(CHECKS) as SettingId[];

export function checkSetting<Id extends SettingId>(id: Id, given: unknown): Checked<SettingValue<Id>> {
  // The editor wraps objects in proxies, which cannot be sent to the service's process.
  const plain: unknown = given === undefined ? undefined : JSON.parse(JSON.stringify(given));
  return CHECKS[id](plain);
}
