import type { Image } from "../../model/events";
import { ifAny, imageOf } from "../calls/images";
import { type Json, objects, string } from "../json";

export const blocksOf = (content: unknown): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export function contentOf(content: unknown): { text: string; images: Image[] | undefined } {
  const blocks = blocksOf(content);
  return {
    text: blocks.flatMap(({ text }) => string(text) ?? []).join("\n\n"),
    images: ifAny(blocks.flatMap(({ mimeType, data }) => imageOf(mimeType, data))),
  };
}

const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n[^]*?\n<\/skill>/;
const ATTACHED_FILES = /^(?:<file name="[^"]+">[^]*?<\/file>\n)+/;

/** Pi puts a skill's instructions, or the files named on its command line, before what the user typed. */
export function splitUserText(text: string): { typed: string; added?: string; skill?: string } {
  const [added, skill] = SKILL.exec(text) ?? ATTACHED_FILES.exec(text) ?? [];
  return { typed: text.slice(added?.length).trim(), added, skill };
}
