import type { Image } from "../../model/events";
import { filled, string } from "../json";

/** A list of the one image, or an empty list if a part is missing or the type is not an image's. */
export function imageOf(mediaType: unknown, base64: unknown): Image[] {
  const type = filled(mediaType);
  const data = filled(base64);
  return type?.startsWith("image/") && data ? [{ mediaType: type, base64: data }] : [];
}

export function imageAtUrl(url: unknown): Image[] {
  const [header = "", mediaType] = /^data:([^;,]+);base64,/.exec(string(url) ?? "") ?? [];
  return imageOf(mediaType, string(url)?.slice(header.length));
}

/** An event with no pictures has no list of them. */
export const ifAny = (images: Image[]): Image[] | undefined => (images.length > 0 ? images : undefined);
