import { useContext, useMemo } from "preact/hooks";
import type { Hunk, LineCounts } from "../../model/changes";
import { firstChangedLine, linesOf, type ShownCall, type ShownDiff } from "../../model/timeline/shown-event";
import { formatCount, plural } from "../format";
import { terminalText } from "../terminal-text";
import { ActionsContext } from "./actions";
import { highlightedLines, languageOf } from "./highlight";
import { Code, FileLink, Link } from "./text";

const SIDES: Record<string, string> = { "+": "added", "-": "removed" };
const KINDS: Partial<Record<ShownDiff["kind"], string>> = {
  create: "Created",
  overwrite: "Written whole",
  append: "Appended to",
  delete: "Deleted",
  move: "Moved here",
  copy: "Copied here",
};

export const Counts = ({ added, removed }: LineCounts) => (
  <span class="counts">
    {added > 0 && <span class="plus">+{formatCount(added)}</span>}
    {removed > 0 && <span class="minus">−{formatCount(removed)}</span>}
  </span>
);

function HunkLines({ hunk, path }: { hunk: Hunk; path: string }) {
  const lines = useMemo(() => {
    const marked = linesOf(hunk);
    const texts = marked.map((line) => terminalText(line.slice(1)).replaceAll("\n", ""));
    const html = highlightedLines(texts, languageOf(path));
    let next = hunk.newStart;
    return marked.map(([mark = " "], i) => {
      const number = next === undefined || mark === "-" ? undefined : next++;
      return { mark, number, text: texts[i] ?? "", html: html?.[i] };
    });
  }, [hunk, path]);
  return (
    <div class="hunk">
      {lines.map(({ mark, number, text, html }) => (
        <div class={`line ${SIDES[mark] ?? ""}`}>
          <span class="number">{number}</span>
          <span class="sign">{mark}</span>
          <Code text={text} html={html} />
        </div>
      ))}
    </div>
  );
}

export function Diff({ call, diff }: { call: ShownCall; diff: ShownDiff }) {
  const actions = useContext(ActionsContext);
  const { path, label, hunks, omittedLines } = diff;
  const wasRefused = call.outcome === "failed" || call.outcome === "rejected";
  const note = wasRefused ? "Not applied" : KINDS[diff.kind];
  const more = plural(omittedLines, "more line");
  return (
    <div class="diff">
      {!call.file && (
        <div class="diff-title">
          <span class="findable">
            <FileLink path={path} label={label} line={hunks[0] && firstChangedLine(hunks[0])} />
          </span>
          <Counts {...diff} />
        </div>
      )}
      {hunks.map((hunk) => (
        <HunkLines hunk={hunk} path={path} />
      ))}
      {(note ?? (actions || omittedLines > 0)) && (
        <div class="diff-foot">
          {note && <span>{note}</span>}
          {omittedLines > 0 &&
            (actions && call.detail === "brief" ? (
              <Link run={() => actions.toggle(call.id)}>Show {more}</Link>
            ) : (
              <span>{more} not shown</span>
            ))}
          {actions && !wasRefused && !call.inherited && (
            <Link run={() => actions.showEdit(call.id, path)}>Show Changes</Link>
          )}
        </div>
      )}
    </div>
  );
}
