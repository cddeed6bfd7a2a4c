import type { Image } from "../../model/events";
import { filled, type Json, object, objects, string } from "../json";

/** Content is a string, one part or a list of either. */
export const partsOf = (content: unknown): Json[] =>
  objects([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));

export const textsOf = (parts: readonly Json[]): string[] =>
  parts.flatMap(({ text, thought }) => (thought ? [] : (string(text) ?? [])));

export function imagesOf(parts: readonly Json[]): Image[] | undefined {
  const images = parts.flatMap(({ inlineData }) => {
    const [mediaType, base64] = [filled(object(inlineData).mimeType), filled(object(inlineData).data)];
    return mediaType?.startsWith("image/") && base64 ? { mediaType, base64 } : [];
  });
  return images.length > 0 ? images : undefined;
}
