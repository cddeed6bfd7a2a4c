import type { Image } from "../../model/events";
import { ifAny, imageOf } from "../calls/images";
import { type Json, object, objects, string } from "../json";

/** Content is a string, one part or a list of either. */
export const partsOf = (content: unknown): Json[] =>
  objects([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));

export const textsOf = (parts: readonly Json[]): string[] =>
  parts.flatMap(({ text, thought }) => (thought ? [] : (string(text) ?? [])));

export const imagesOf = (parts: readonly Json[]): Image[] | undefined =>
  ifAny(parts.flatMap(({ inlineData }) => imageOf(object(inlineData).mimeType, object(inlineData).data)));
