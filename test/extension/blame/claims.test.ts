import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { h } from "preact";
import { render } from "preact-render-to-string";
import { answerAt, hoverText, lineNote } from "../../../src/extension/blame/blame-text";
import { LiveBlame } from "../../../src/extension/blame/live-blame";
import { marginCells } from "../../../src/extension/blame/margin";
import { blameText } from "../../../src/report/terminal/blame";
import { storyText } from "../../../src/report/terminal/line-story";
import { StoryPage } from "../../../src/webview/why/story-page";
import { hoursAgo, NOW } from "../examples";
import { blameOf, change } from "./examples";

const LAYOUT = { width: 120, shortId: (id: string) => id };
const claimed = (source: string, ...named: object[]) => ({
  ...blameOf([1, 1]),
  claims: [
    { start: 2, end: 3, source, commit: "3f2a91c0", subject: "Round", author: "Dev", timestamp: hoursAgo(3), named },
  ],
});
const hoverAt = (blame, line: number) =>
  new MarkdownIt({ html: true, linkify: true }).render(
    hoverText(answerAt(blame, line), { uri: "file:///a.js", line }, NOW),
  );
const linksIn = (html: string) => [...html.matchAll(/<a href="(?:command:backstory\.)?([^?"]*)/g)].map(([, to]) => to);
const storyOf = ({ sessions }, step: object) => ({
  ...{ path: "/a.js", start: 1, end: 1, lines: ["a"], sessions },
  steps: [{ role: "current", outcome: "ok", diff: [], omitted: 0, ...step }],
});
const panelOf = (story) => render(h(StoryPage, { name: "a.js", story, send: () => undefined }));

describe("what is shown of a note or a trailer", () => {
  it("says where the answer comes from, in the note and the margin", () => {
    const noted = claimed("git-ai", { sessionId: "far", agent: "codex" });
    assert.equal(lineNote(answerAt(noted, 2), NOW, 30), "Codex, by git-ai's note, 3h ago · Round");
    assert.deepEqual(
      marginCells(claimed("trailer", { trailer: "a" }, { trailer: "b" }), 2, 4, NOW).map(({ text }) => text.trim()),
      ["3h ago     Commit names 2 sessions", "Round", ""],
    );
  });

  it("links only a session that was read, and keeps the rest as text", () => {
    const text = "[x](command:evil) <img src=x> https://example.com";
    const blame = claimed("trailer", { sessionId: text, model: text, trailer: text }, { sessionId: "s1" });
    blame.claims[0].subject = text;
    assert.deepEqual(linksIn(hoverAt(blame, 2)), ["explainLines", "openSession"]);
    assert.doesNotMatch(hoverAt(blame, 2), /<img/);
    const buttons = (sessionId: string) =>
      panelOf(storyOf(blame, { sessionId, source: "git-ai", named: [{ sessionId }] })).match(/<button/g)?.length;
    assert.deepEqual([buttons("far"), buttons("s1")], [undefined, 1]);
  });

  it("moves with the text while the user types", async () => {
    const live = new LiveBlame(
      () => Promise.resolve(claimed("git-ai", {})),
      () => undefined,
    );
    await live.answer();
    live.textChanged([change([0, 0], [0, 0], "new\n")]);
    live.dispose();
    assert.deepEqual(
      live.known.claims.map(({ start, end }) => [start, end]),
      [[3, 4]],
    );
  });
});

describe("what is shown of a colleague's line", () => {
  function everywhere(fields: object) {
    const blame = blameOf([1, 1, "s1", { prompt: undefined }]);
    Object.assign(blame.sessions[0], { author: { name: "Ada", email: "ada@example.com" }, ...fields });
    const story = storyOf(blame, { sessionId: "s1", eventId: "e1" });
    const terminal = [blameText(blame, new Map([[1, "a"]]), LAYOUT), storyText(story, "a.js", LAYOUT)];
    return [hoverAt(blame, 1), lineNote(answerAt(blame, 1), NOW, 70), panelOf(story), ...terminal];
  }

  it("names its author, and offers no Resume", () => {
    for (const text of everywhere({ isColleagues: true })) assert.match(text, /^(?![^]*Resume)[^]*Ada/);
  });

  it("does not name the user on a session of their own that came through git", () => {
    for (const text of everywhere({})) assert.doesNotMatch(text, /Ada|not shared/);
  });

  it("says so if its conversation was not shared", () => {
    for (const text of everywhere({ isColleagues: true, sharedLevel: "lines" })) {
      assert.match(text, /Its conversation was not shared/);
    }
  });
});
