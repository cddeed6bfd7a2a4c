import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { seeded } from "../support/random";
import { idsOf, useServices } from "../support/service";

const session = (id: string) => new ClaudeSession({ id });

describe("search", () => {
  const { serve } = useServices();

  it("finds words, prefixes, phrases, identifiers and unspaced scripts", async () => {
    const { service } = await serve(
      session("en").prompt("Call round_total() in src/cart.ts, NOT near the café"),
      session("ja").prompt("請求書の合計をAPIで直して"),
      session("ko").prompt("장바구니를 고쳐줘"),
      session("nul").prompt("before\0after \ud800"),
      session("injected").prompt("<system-reminder>secret rules</system-reminder>Hello"),
    );
    const expected = {
      en: ["ROUND", "rou", "cart call", '"near the"', '"near th', "round_total()", "src/cart.ts", "NOT", "cafe"],
      ja: ["合計", "請求書", "書", "て", "api", "合計をAPI", "APIで直"],
      ko: ["장바구니", "바구"],
      nul: ["after"],
      "": ['"the near"', '"rou"', "cart missing", "合書", "secret", "", "*", '""'],
    };
    for (const [id, queries] of Object.entries(expected)) {
      for (const query of queries) assert.deepEqual([query, idsOf(await service.search(query)).join()], [query, id]);
    }
  });

  it("finds a prompt by its own text, whatever was typed", async () => {
    const { below, pick } = seeded(1);
    const parts = [..."\"'*^:-+(){}[]\\%_ \n\0éß日本・ー語กั🙂\u0301\ud800", " AND ", " NEAR(", "text:", "a", "7"];
    const typed = Array.from({ length: 200 }, () => Array.from({ length: 1 + below(8) }, () => pick(parts)).join(""));
    const { service } = await serve(typed.reduce((all, text) => all.prompt(`marker ${text}`), session("a")));
    for (const text of typed) assert.deepEqual([text, idsOf(await service.search(`marker ${text}`))], [text, ["a"]]);
    assert.deepEqual(await service.search("word ".repeat(10_000)), []);
  });

  it("ranks titles, prompts, replies and then tools, and takes filters", async () => {
    const { service } = await serve(
      session("tool").read("a.ts", "rounding"),
      session("reply").prompt("Why?").reply("Rounding"),
      session("prompt").prompt("Fix rounding"),
      session("title").prompt("Go").raw({ type: "custom-title", customTitle: "Rounding" }),
    );
    const found = await service.search("rounding");
    assert.deepEqual(idsOf(found), ["title", "prompt", "reply", "tool"]);
    assert.deepEqual(
      found.map(({ hits }) => hits[0].kind),
      idsOf(found),
    );
    assert.deepEqual(idsOf(await service.search("rounding", { model: "sonnet", limit: 1 })), ["reply"]);
  });

  it("shows the match in its snippet, whatever its accents", async () => {
    const filler = "some words\n".repeat(100);
    const { service } = await serve(session("a").prompt(`${filler}the café résumé 장바구니 plain ${filler}`));
    for (const query of ["café", "cafe", '"cafe resume"', "바구", "pláin"]) {
      const [{ hits }] = await service.search(query);
      assert.match(hits[0].snippet, /^….*the café résumé 장바구니 plain.*…$/, query);
    }
  });
});
