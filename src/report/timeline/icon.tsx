// Codicons as inline SVG, since an exported page may not ask for a font.
import account from "@iconify-icons/codicon/account";
import arrowDown from "@iconify-icons/codicon/arrow-down";
import arrowUp from "@iconify-icons/codicon/arrow-up";
import info from "@iconify-icons/codicon/info";
import check from "@iconify-icons/codicon/check";
import chevronRight from "@iconify-icons/codicon/chevron-right";
import circleSlash from "@iconify-icons/codicon/circle-slash";
import close from "@iconify-icons/codicon/close";
import comment from "@iconify-icons/codicon/comment";
import copy from "@iconify-icons/codicon/copy";
import debugStop from "@iconify-icons/codicon/debug-stop";
import diff from "@iconify-icons/codicon/diff";
import discard from "@iconify-icons/codicon/discard";
import edit from "@iconify-icons/codicon/edit";
import error from "@iconify-icons/codicon/error";
import exportIcon from "@iconify-icons/codicon/export";
import eye from "@iconify-icons/codicon/eye";
import file from "@iconify-icons/codicon/file";
import files from "@iconify-icons/codicon/files";
import fold from "@iconify-icons/codicon/fold";
import graph from "@iconify-icons/codicon/graph";
import history from "@iconify-icons/codicon/history";
import hubot from "@iconify-icons/codicon/hubot";
import lightbulb from "@iconify-icons/codicon/lightbulb";
import question from "@iconify-icons/codicon/question";
import repoForked from "@iconify-icons/codicon/repo-forked";
import search from "@iconify-icons/codicon/search";
import sparkle from "@iconify-icons/codicon/sparkle";
import symbolEvent from "@iconify-icons/codicon/symbol-event";
import terminal from "@iconify-icons/codicon/terminal";
import tools from "@iconify-icons/codicon/tools";

const ICONS = {
  prompt: account,
  reply: sparkle,
  thinking: lightbulb,
  context: info,
  command: symbolEvent,
  feedback: comment,
  compaction: fold,
  rewind: discard,
  interruption: debugStop,
  error,
  read: eye,
  edit,
  search,
  shell: terminal,
  subagent: hubot,
  other: tools,
  reads: files,
  inherited: repoForked,
  ok: check,
  rejected: circleSlash,
  unknown: question,
  chevron: chevronRight,
  changes: diff,
  analytics: graph,
  export: exportIcon,
  copy,
  previous: arrowUp,
  next: arrowDown,
  close,
  file,
  pause: history,
  resume: terminal,
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  const { body, width = 16, height = 16 } = ICONS[name];
  return (
    <svg
      class={`icon icon-${name}`}
      viewBox={`0 0 ${width} ${height}`}
      aria-hidden="true"
      dangerouslySetInnerHTML={{ __html: body }}
    />
  );
}
