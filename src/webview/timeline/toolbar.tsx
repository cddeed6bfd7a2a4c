import { baseName } from "../../model/paths";
import { type Mark, MARKS } from "../../model/timeline/outline";
import { formatCount } from "../../report/format";
import { Icon, type IconName } from "../../report/timeline/icon";
import type { Finder } from "./finder";
import type { Reading } from "./reading";

const FILTERS: Record<Mark, string> = { prompt: "Prompts", edit: "Edits", error: "Errors" };

const IconButton = ({
  icon,
  label,
  run,
  disabled,
}: {
  icon: IconName;
  label: string;
  run: () => void;
  disabled?: boolean;
}) => (
  <button type="button" class="tool" aria-label={label} title={label} disabled={disabled} onClick={run}>
    <Icon name={icon} />
  </button>
);

function findStatus({ query, found, position, total, isPartial, hasFailed }: Finder): string {
  if (!query) return "";
  if (!found) return hasFailed ? "Find failed" : "…";
  if (total === 0) return "No results";
  const all = formatCount(total) + (isPartial ? "+" : "");
  return position < 0 ? `${all} found` : `${formatCount(position + 1)} of ${all}`;
}

function FindBox({ finder }: { finder: Finder }) {
  function onKeyDown({ key, shiftKey, isComposing }: KeyboardEvent) {
    if (key === "Enter" && !isComposing) finder.step(shiftKey ? -1 : 1);
  }
  const disabled = !finder.found?.length;
  return (
    <div class="find" role="search">
      <div class="field">
        <input
          type="text"
          aria-label="Find in session"
          placeholder="Find"
          spellcheck={false}
          value={finder.query}
          onInput={({ currentTarget }) => finder.type(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <span role="status">{findStatus(finder)}</span>
      </div>
      <IconButton icon="previous" label="Previous Match" disabled={disabled} run={() => finder.step(-1)} />
      <IconButton icon="next" label="Next Match" disabled={disabled} run={() => finder.step(1)} />
    </div>
  );
}

export function Toolbar({ reading, finder, pickFile }: { reading: Reading; finder: Finder; pickFile: () => void }) {
  const { saved, outline } = reading;
  const { marks = [] } = saved;
  const toggled = (mark: Mark) => (marks.includes(mark) ? marks.filter((one) => one !== mark) : [...marks, mark]);

  function choose(chosen: Mark[], { detail: clicks }: MouseEvent) {
    // After a click, Enter belongs to the list. Who came by keyboard stays on the button.
    if (clicks > 0) reading.wantsFocus = true;
    reading.setFilter({ marks: chosen });
  }

  return (
    <div class="toolbar">
      <div class="choice" role="group" aria-label="Show">
        <button type="button" aria-pressed={marks.length === 0} onClick={(event) => choose([], event)}>
          All
        </button>
        {MARKS.map((mark) => (
          <button type="button" aria-pressed={marks.includes(mark)} onClick={(event) => choose(toggled(mark), event)}>
            <i class={`mark tone-${mark}`} />
            {FILTERS[mark]}
            {outline && ` ${formatCount(outline.counts[mark])}`}
          </button>
        ))}
      </div>
      <div class={saved.file ? "file-filter chosen" : "file-filter"}>
        <button type="button" class="tool" title={saved.file?.label ?? "Show only one file"} onClick={pickFile}>
          <Icon name="file" />
          <span>{saved.file ? baseName(saved.file.label) : "File…"}</span>
        </button>
        {saved.file && (
          <IconButton icon="close" label="Show All Files" run={() => reading.setFilter({ file: undefined })} />
        )}
      </div>
      <FindBox finder={finder} />
    </div>
  );
}
