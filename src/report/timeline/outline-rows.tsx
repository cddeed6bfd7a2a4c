// The rows that are no event.
import type { ComponentChildren } from "preact";
import { type DividerNode, eventNodes, type GroupNode } from "../../model/timeline/outline";
import { formatElapsed, plural } from "../format";
import { Fold } from "./fold";
import { Icon } from "./icon";

export function groupLabel({ group, children }: GroupNode): string {
  if (group === "subagent") return `Subagent, ${plural(eventNodes(children).length, "step")}`;
  if (group === "context") return `${children.length} pieces of context`;
  const searches = children.filter((node) => "tone" in node && node.tone === "search").length;
  const reads = children.length - searches;
  return [reads && plural(reads, "read"), searches && plural(searches, "search", "searches")]
    .filter(Boolean)
    .join(", ");
}

export function GroupRow({ node, open, children }: { node: GroupNode; open: boolean; children?: ComponentChildren }) {
  const head = node.durationMs !== undefined && <span class="facts total">{formatElapsed(node.durationMs)}</span>;
  return (
    <Fold id={node.id} tone={node.group} name={groupLabel(node)} head={head} open={open}>
      {children}
    </Fold>
  );
}

export function dividerLabel({ divider, durationMs = 0 }: DividerNode): string {
  if (divider === "pause") return `${formatElapsed(durationMs)} later`;
  return divider === "own" ? "This session's own work" : "Inherited from an earlier session";
}

export const DividerRow = ({ node }: { node: DividerNode }) => (
  <div class="divider">
    <Icon name={node.divider === "pause" ? "pause" : "inherited"} />
    {dividerLabel(node)}
  </div>
);
