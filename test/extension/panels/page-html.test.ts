import assert from "node:assert/strict";
import { pageHtml } from "../../../src/extension/panels/page-html";

const RESOURCES = { title: "</title><b>", script: "local/a.js", styleSheet: "local/a.css", cspSource: "local" };
const nonceOf = (html) => /<script [^>]*nonce="(\w+)"/.exec(html)[1];

describe("a panel's page", () => {
  it("allows only its own script, by a nonce that is never used twice", () => {
    const html = pageHtml(RESOURCES);
    assert.ok(html.includes(`default-src 'none'; script-src 'nonce-${nonceOf(html)}'; style-src local;`));
    assert.notEqual(nonceOf(html), nonceOf(pageHtml(RESOURCES)));
  });

  it("keeps its title as text", () => {
    assert.match(pageHtml(RESOURCES), /<title>&#60;\/title&#62;&#60;b&#62;<\/title>/);
  });
});
