// The last step before a session leaves: its texts lose their secrets, local paths and images.
import { withoutAnyLineNumbers } from "../../agents/calls/line-numbers";
import type { ToolCall } from "../../model/events";
import { inputStrings } from "../../model/search/searchable";
import type { SharedHeader, SharedRecord } from "../../model/shared-format";
import { withoutEscapes } from "../../model/text";
import type { Secret } from "../../report/secrets/find-secrets";
import { maskSecrets } from "../../report/secrets/mask-secrets";
import { mapTexts } from "../../report/secrets/texts";
import { type LocalFolders, pathRemover } from "./local-paths";

interface Contents {
  header: SharedHeader;
  records: SharedRecord[];
}

interface Private {
  secrets: readonly Secret[];
  folders: LocalFolders;
  /** The calls that name an ignored file, or one outside the repository. */
  withheld: readonly ToolCall[];
}

/** As a data URL, or by the first bytes of a PNG, a JPEG, a GIF or a WebP in base64. */
const IMAGE = /data:image\/[\w.+-]+;base64,[\w+/=]+|(?:iVBORw0KGgo|\/9j\/|R0lGOD|UklGR)[\w+/=]{60,}/g;
/** A line of a file of settings, such as .env. */
const SETTING = /^(?:export )?[A-Z][A-Z0-9_]*=["']?([^\s"'$`]{8,200})["']?\r?$/gm;
const MOST_SETTINGS = 500;
const TALK = ["text", "approves", "title", "target", "input", "scripts", "output"];
/** The reader needs these as they are, and none holds what a person or a program wrote. */
const STRUCTURE = ["format", "level", "session", "agent", "start", "end", "type", "id", "time", "kind", "outcome"];

/** A reply or a later command may repeat a value from a private file, which need not look like a secret. */
function settingRemover(withheld: readonly ToolCall[]): (text: string) => string {
  const texts = withheld.flatMap(({ input, output = "" }) => [...inputStrings(input), withoutAnyLineNumbers(output)]);
  const values = new Set(texts.flatMap((text) => [...text.matchAll(SETTING)].map(([, value = ""]) => value)));
  const longestFirst = [...values].slice(0, MOST_SETTINGS).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, value) => rest.replaceAll(value, "[masked]"), text);
}

const structureOf = (record: object) =>
  Object.fromEntries(Object.entries(record).filter(([field]) => STRUCTURE.includes(field)));

export function cleaned(contents: Contents, { secrets, folders, withheld }: Private): Contents & { secrets: number } {
  const { value: masked, count } = maskSecrets(contents, secrets);
  const withoutPaths = pathRemover(folders);
  const code = pathRemover(folders, { isCode: true });
  const withoutSettings = settingRemover(withheld);
  // Colours may stand in the middle of a path.
  const talk = (text: string) => withoutSettings(withoutPaths(withoutEscapes(text))).replace(IMAGE, "[image]");

  const clean = <T extends object>(record: T, original: object = record): T => {
    const fields = Object.entries(record).map(([field, value]: [string, unknown]) => {
      // Blame compares code with the repository's, so code is changed as little as can be.
      const change = field === "files" ? code : TALK.includes(field) ? talk : withoutPaths;
      return [field, mapTexts(value, change, field, field === "input")];
    });
    return { ...Object.fromEntries(fields), ...structureOf(original) } as T;
  };
  return {
    header: clean(masked.header, contents.header),
    records: masked.records.map((record, at) => clean(record, contents.records[at])),
    secrets: count,
  };
}
