import { render } from "preact";
import { Notice } from "../../report/page/notice";
import { connect } from "../connection";
import type { FromView, ToView } from "./messages";
import { StoryPage } from "./story-page";
import "../../report/page/page.css";
import "./story.css";

const editor = connect<ToView, FromView, never>((message) => {
  render(content(message), document.body);
  scrollTo(0, 0);
});

function content(message?: ToView) {
  if (!message) {
    return (
      <main class="muted" aria-busy="true">
        Loading…
      </main>
    );
  }
  if (message.kind === "story") return <StoryPage {...message} send={(action) => editor.postMessage(action)} />;
  return (
    <Notice title="These lines could not be explained">
      <p class="muted">{message.reason}</p>
    </Notice>
  );
}

render(content(), document.body);
