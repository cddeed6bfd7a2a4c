// The rows of `stats` by repository, author or pull request.
import type { PartDimension, Slice } from "../../model/analytics/insights";
import { costliestFirst } from "../../model/analytics/spend";
import { groupBy } from "../../model/collections";
import { compareText, present } from "../../model/text";
import { sumOfParts, type WorkPart } from "./work-parts";

type Naming = (part: WorkPart) => Pick<Slice, "key" | "label">;

const NAMINGS: Record<PartDimension, Naming> = {
  repository: ({ project }) => ({ key: project }),
  // One person may commit under several names, so the address goes first.
  author: ({ entry: { session } }) => {
    const { name, email } = session.author ?? {};
    if (!session.isColleagues) return { key: "(you)", label: "You" };
    return { key: email?.toLowerCase() ?? name ?? "", label: name ?? email ?? "A colleague" };
  },
  pr: ({ pullRequest }) => {
    if (!pullRequest) return { key: "", label: "No pull request" };
    const { key, title } = pullRequest;
    return { key, label: title === undefined ? key : `${key} ${title}` };
  },
};

/** The costliest first. */
export function partSlices(parts: readonly WorkPart[], by: PartDimension): Slice[] {
  const naming = NAMINGS[by];
  return [...groupBy(parts, (part) => naming(part).key)]
    .map(([key, own]) => present<Slice>({ ...sumOfParts(key, own), label: naming(own[0]).label }))
    .sort((a, b) => costliestFirst(a, b) || compareText(a.key, b.key));
}
