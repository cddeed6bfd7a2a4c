import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { isSaid, type Outcome } from "../../model/events";
import { oneLine } from "../../model/text";
import type { ShownCall, ShownEvent, ShownMessage } from "../../model/timeline/shown-event";
import { formatClock, formatDateTime, formatDuration, plural } from "../format";
import { KIND_LABELS } from "../session-labels";
import { terminalText } from "../terminal-text";
import { ActionsContext } from "./actions";
import { Counts, Diff } from "./diff";
import { Fold } from "./fold";
import { languageOf } from "./highlight";
import { Icon } from "./icon";
import { Block, FileLink, Images, Link, Markdown, Omission } from "./text";

const OUTCOMES: Record<Outcome, string> = {
  ok: "Succeeded",
  failed: "Failed",
  rejected: "Rejected",
  unknown: "No result",
};
const PREVIEW_LENGTH = 200;

/** Names a row for a screen reader. */
export const eventLabel = (event: ShownEvent): string =>
  event.kind === "tool"
    ? [event.name, event.target, OUTCOMES[event.outcome]].filter(Boolean).join(", ")
    : `${KIND_LABELS[event.kind]}, ${oneLine(event.text.text, PREVIEW_LENGTH)}`;

const Inherited = ({ event }: { event: ShownEvent }) => (event.inherited ? <span class="tag">inherited</span> : null);

function Speech({ event, open }: { event: ShownMessage; open: boolean }) {
  const actions = useContext(ActionsContext);
  const { id, kind, text, timestamp, detail } = event;
  return (
    <div class={`event speech tone-${kind}`}>
      <span class="speaker" role="img" aria-label={KIND_LABELS[kind]} title={KIND_LABELS[kind]}>
        <Icon name={kind} />
      </span>
      <div class="said">
        <Markdown of={text} />
        {detail === "full" && <Omission eventId={id} part="text" of={text} />}
        {actions && detail === "brief" && text.omitted > 0 && (
          <p class="footnote">
            <Link run={() => actions.toggle(id)}>{open ? "Loading…" : "Show more"}</Link>
          </p>
        )}
        <Images images={event.images} />
      </div>
      <span class="facts">
        <Inherited event={event} />
        {timestamp && kind !== "reply" && (
          <time dateTime={timestamp} title={formatDateTime(timestamp)}>
            {formatClock(timestamp)}
          </time>
        )}
      </span>
    </div>
  );
}

function Aside({ event, open }: { event: ShownMessage; open: boolean }) {
  const { id, kind, text } = event;
  const opening = terminalText(oneLine(text.text, PREVIEW_LENGTH));
  const head = (
    <>
      <span class="gist">{kind === "thinking" ? opening.replaceAll("**", "") : opening}</span>
      <span class="facts">
        <Inherited event={event} />
      </span>
    </>
  );
  return (
    <Fold id={id} tone={kind} name={KIND_LABELS[kind]} head={head} open={open}>
      {kind === "thinking" ? <Markdown of={text} /> : <Block label={KIND_LABELS[kind]} of={text} />}
      {event.detail === "full" && <Omission eventId={id} part="text" of={text} />}
    </Fold>
  );
}

function CallHead({ call, steps }: { call: ShownCall; steps: number }) {
  const { target = "", file, outcome, durationMs, diffs, timestamp } = call;
  return (
    <>
      <span class={call.input ? "target" : "target findable"} title={file ? undefined : target}>
        {file ? <FileLink {...file} label={target} /> : terminalText(target)}
      </span>
      {file && diffs[0] && outcome === "ok" && <Counts {...diffs[0]} />}
      <span class="facts" title={timestamp && formatDateTime(timestamp)}>
        <Inherited event={call} />
        {steps > 0 && <span>{plural(steps, "step")}</span>}
        {outcome !== "ok" && <span class={`outcome-${outcome}`}>{OUTCOMES[outcome]}</span>}
        {durationMs !== undefined && <span>{formatDuration(durationMs)}</span>}
        <span class={`outcome-${outcome}`} {...(outcome === "ok" && { role: "img", "aria-label": OUTCOMES.ok })}>
          <Icon name={outcome === "failed" ? "error" : outcome} />
        </span>
      </span>
    </>
  );
}

interface Props {
  event: ShownEvent;
  open: boolean;
  /** How many events its subagent has. */
  steps?: number;
  /** The subagent's events, if they are drawn inside this row. */
  children?: ComponentChildren;
}

function Call({ event: call, open, steps = 0, children }: Props & { event: ShownCall }) {
  const { id, input, output, file, problem, toolKind, outcome } = call;
  const diffs = call.diffs.map((diff) => <Diff call={call} diff={diff} />);
  const preview = problem ? <p class="problem">{terminalText(problem)}</p> : diffs;
  const language = file && toolKind === "read" && outcome === "ok" ? languageOf(file.path) : undefined;
  const head = <CallHead call={call} steps={steps} />;
  return (
    <Fold id={id} tone={toolKind} name={call.name} isNameFindable head={head} open={open} preview={preview}>
      {input && <Block label="Input" of={input} language={input.language} />}
      {input && <Omission eventId={id} part="input" of={input} />}
      {diffs}
      {output && <Block label="Output" of={output} language={language} />}
      {output && <Omission eventId={id} part="output" of={output} />}
      <Images images={call.images} />
      {call.detail === "brief" && <p class="footnote">Loading…</p>}
      {children}
    </Fold>
  );
}

export function EventRow({ event, ...rest }: Props) {
  if (event.kind === "tool") return <Call event={event} {...rest} />;
  const isSpeech = event.kind === "reply" || isSaid(event.kind);
  return isSpeech ? <Speech event={event} open={rest.open} /> : <Aside event={event} open={rest.open} />;
}
