import { UserError } from "../model/errors";
import { formatCount, plural } from "../report/format";

export interface Paging {
  page?: number;
  size: number;
}

interface TextPaging {
  page?: number;
  /** In characters. */
  room: number;
  /** Where the first page is chosen apart, the texts begin on the second. */
  firstPage?: readonly string[];
}

/** A sentence to append, if there are several pages. */
function placeOf(page: number, pages: number): string {
  if (page > pages)
    throw new UserError(`There is no page ${formatCount(page)}: the answer has ${plural(pages, "page")}.`);
  const more = page < pages ? `; ask for page ${String(page + 1)} to see more` : "";
  return pages > 1 ? ` This is page ${String(page)} of ${String(pages)}${more}.` : "";
}

/** One page of the items, and the sentence that says so. */
export function pageOf<T>(
  items: readonly T[],
  noun: string,
  { page = 1, size }: Paging,
): { items: T[]; status: string } {
  const place = placeOf(page, Math.max(1, Math.ceil(items.length / size)));
  return { items: items.slice((page - 1) * size, page * size), status: `${plural(items.length, noun)}.${place}` };
}

/** Each page takes as many texts as it has room for. */
export function pageOfTexts(
  texts: readonly string[],
  { page = 1, room, firstPage }: TextPaging,
): { items: string[]; place: string } {
  const items = page === 1 && firstPage ? [...firstPage] : [];
  let pages = 1;
  let used = firstPage ? Infinity : 0;
  for (const text of texts) {
    if (used > 0 && used + text.length > room) {
      pages++;
      used = 0;
    }
    used += text.length + "\n\n".length;
    if (pages === page) items.push(text);
  }
  return { items, place: placeOf(page, pages) };
}
