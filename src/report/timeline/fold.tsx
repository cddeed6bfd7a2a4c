import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { ActionsContext } from "./actions";
import { Icon, type IconName } from "./icon";

interface Props {
  id: string;
  /** Chooses its icon and its colour. */
  tone: IconName;
  name: string;
  /** The name is the transcript's, not a label of ours. */
  isNameFindable?: boolean;
  head?: ComponentChildren;
  open: boolean;
  /** Stands in for the children while they are folded. */
  preview?: ComponentChildren;
  children?: ComponentChildren;
}

/** A line that unfolds. Without actions the browser does that by itself. */
export function Fold({ id, tone, name, isNameFindable, head, open, preview, children }: Props) {
  const actions = useContext(ActionsContext);
  const title = (
    <>
      <Icon name="chevron" />
      <Icon name={tone} />
      <span class={isNameFindable ? "name findable" : "name"}>{name}</span>
    </>
  );
  if (!actions) {
    return (
      <details class={`event tone-${tone}`} open={open}>
        <summary class="head">
          <span class="toggle">{title}</span>
          {head}
        </summary>
        <div class="body">{children}</div>
      </details>
    );
  }
  const toggle = ({ target }: MouseEvent) => {
    if (!(target as Element).closest(".link")) actions.toggle(id);
  };
  return (
    <div class={`event tone-${tone}`}>
      <div class="head" onClick={toggle}>
        <button type="button" class="toggle" aria-expanded={open} tabIndex={-1}>
          {title}
        </button>
        {head}
      </div>
      <div class="body">{open ? children : preview}</div>
    </div>
  );
}
