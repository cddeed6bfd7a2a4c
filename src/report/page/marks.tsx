import type { ComponentChildren } from "preact";

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

function move(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  const marks = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const next = marks.findIndex((mark) => mark === event.target) + step;
  marks[Math.max(0, Math.min(marks.length - 1, next))]?.focus();
  event.preventDefault();
}

/** A chart's buttons. Tab stops at the one that allows it, and the arrow keys reach the others. */
export const Marks = (props: { label: string; class: string; children: ComponentChildren }) => (
  <div class={props.class} role="toolbar" aria-label={props.label} onKeyDown={move}>
    {props.children}
  </div>
);
