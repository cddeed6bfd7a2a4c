import { createBirpc } from "birpc";
import { render } from "preact";
import { connect } from "../connection";
import { Finder } from "./finder";
import { pressKey } from "./keys";
import { type Envelope, type Host, type Page, rpcFormat } from "./messages";
import { TimelinePage } from "./page";
import { Reading, type Saved } from "./reading";
import "../../report/page/page.css";
import "../../report/timeline/timeline.css";
import "../../report/timeline/content.css";
import "./panel.css";

/** Saving is a message to the editor's window, too dear for every frame of a scroll. */
const SAVE_EVERY_MS = 150;

let receive: (message: Envelope) => void = () => undefined;
const editor = connect<Envelope, Envelope, Saved>((message) => receive(message));
const host: Host = createBirpc<Host, Page>(
  { retarget: () => void reading.goToTarget(), refresh: () => reading.refresh() },
  {
    ...rpcFormat,
    post: (message: Envelope) => editor.postMessage(message),
    on: (listener) => void (receive = listener),
  },
);

let isDrawDue = false;
let saving: ReturnType<typeof setTimeout> | undefined;

function save(): void {
  saving = undefined;
  editor.setState(reading.saved);
}

function draw(): void {
  isDrawDue = false;
  render(<TimelinePage reading={reading} finder={finder} host={host} />, document.body);
  finder.keepUp();
  saving ??= setTimeout(save, SAVE_EVERY_MS);
}

const reading = new Reading(host, editor.getState() ?? {}, () => {
  if (!isDrawDue) queueMicrotask(draw);
  isDrawDue = true;
});
const finder = new Finder(host, reading);

addEventListener("keydown", (event) => {
  if (pressKey(reading, finder, event)) event.preventDefault();
});

void reading.start();
