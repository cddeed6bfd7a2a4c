import assert from "node:assert/strict";
import { SEARCH_PARTS } from "../../src/model/search/parts";
import { ClaudeSession } from "../support/claude";
import { seeded } from "../support/random";
import { idsOf, useServices } from "../support/service";

const session = (id: string) => new ClaudeSession({ id });
const highlighted = ({ snippet, highlights }) => highlights.map((range) => snippet.slice(...range));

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

  it("finds coloured output, and shows it without the codes", async () => {
    const { service } = await serve(session("a").read("test.log", "\x1b[31mFAILED\x1b[0m twice"));
    const [{ hits }] = await service.search('"failed twice"');
    assert.deepEqual(highlighted(hits[0]), ["FAILED twice"]);
    assert.deepEqual(await service.search("31m"), []);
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
    for (const limit of [0, 1, 2, 3]) {
      assert.deepEqual(idsOf(await service.search("rounding", { limit })), idsOf(found).slice(0, limit));
    }
    assert.deepEqual(
      found.map(({ hits }) => hits[0].kind),
      idsOf(found),
    );
    assert.deepEqual(idsOf(await service.search("rounding", { model: "sonnet", limit: 1 })), ["reply"]);
  });

  it("finds the parts of identifiers that were said or written, and marks them", async () => {
    const { service } = await serve(session("a").prompt("Go").reply("See parseHTTPHeaderValue and its dialog"));
    const expected = { header: "Header", headerval: "HeaderValue", http: "HTTP", '"value"': "Value", dia: "dialog" };
    for (const [query, part] of Object.entries(expected)) {
      assert.deepEqual(highlighted((await service.search(query))[0].hits[0]), [part]);
    }
    const japanese = await serve(session("ja").prompt("請求書の合計APIを直して"));
    assert.deepEqual(highlighted((await japanese.service.search("合計"))[0].hits[0]), ["合計"]);
    for (const query of ["log", "ttp", "eader"]) assert.deepEqual(await service.search(query), []);
  });

  it("prefers the words as typed, short texts, and edits to reads", async () => {
    const { service } = await serve(
      session("apart").prompt("Tidy").prompt("log in to git"),
      session("pasted")
        .prompt("Tidy")
        .prompt(`git log ${"noise ".repeat(2000)}`),
      session("typed").prompt("Tidy").prompt("Now please have a look at the git log of last week"),
      session("title").prompt("Logging and .gitignore"),
      session("a-read").prompt("Tidy").read("git/log.ts"),
      session("b-edit").prompt("Tidy").edit("git/log.ts"),
    );
    assert.deepEqual(idsOf(await service.search("git log")), ["typed", "title", "apart", "pasted", "b-edit", "a-read"]);
  });

  it("looks across a conversation when no one message has all the words", async () => {
    const { service } = await serve(session("a").prompt("Fix the cart").reply("Rounding"), session("b").prompt("cart"));
    const found = await service.search("cart rounding");
    assert.deepEqual(idsOf(found), ["a", "b"]);
    assert.deepEqual(found[0].hits.map(highlighted), [["Rounding"], ["cart"]]);
    assert.deepEqual([found[0].lacks, found[1].lacks], [undefined, ["rounding"]]);
  });

  it("shows the place where the words stand together, and a repeated message once", async () => {
    const text = `git ${"dialog ".repeat(50)}then git log -p`;
    const { service } = await serve(session("a").prompt("Go").prompt(text).prompt(text));
    const [{ hits }] = await service.search("log git");
    assert.deepEqual(hits.map(highlighted), [["git log"]]);
  });

  it("shows the match in its snippet, whatever its accents", async () => {
    const filler = "some words\n".repeat(100);
    const { service } = await serve(session("a").prompt(`${filler}the café résumé 장바구니 plain ${filler}`));
    for (const query of ["café", "cafe", '"cafe resume"', "바구", "pláin"]) {
      const [{ hits }] = await service.search(query);
      assert.match(hits[0].snippet, /^….*the café résumé 장바구니 plain.*…$/, query);
    }
  });

  it("ranks by the rare words of a whole conversation, and a short one before one that mentions everything", async () => {
    const { service } = await serve(
      session("right")
        .prompt("It panics in a new repository")
        .reply("There are no commits yet")
        .reply("The crash is fixed"),
      session("long")
        .prompt("Tidy")
        .reply(`crash brand new ${"and so on ".repeat(2000)} repository commits`),
      session("tool").prompt("List the commits").read("a.txt", "brand commits crash new repository"),
      session("stop").prompt("In a while, with no hurry"),
    );
    const found = await service.search("the session where a crash in a brand new repository with no commits");
    assert.deepEqual(idsOf(found), ["right", "long", "tool"]);
    assert.deepEqual(found[0].lacks, ["brand"]);
  });

  it("finds other forms of a word among several, and a word that is half typed", async () => {
    const { service } = await serve(session("a").prompt("Go").prompt("The parser drops a quote"));
    for (const query of ["parsing quotes", "parser quo", "parser qu", "parser q", "qu", "the pa"]) {
      assert.deepEqual([query, idsOf(await service.search(query))], [query, ["a"]]);
    }
    assert.deepEqual(await service.search("parsing"), []);
  });

  it("puts first an error or an identifier that only a tool has", async () => {
    const output = "fatal: cannot lock ref; connection refused in acquireLease, segfault";
    const { service } = await serve(
      session("talk").prompt("Why is the lock fatal? I cannot see the ref").reply("The connection").reply("I refused"),
      session("tool").prompt("Push, and mind the lock").call("Bash", { command: "git push" }, { output }),
    );
    const queries = [
      "fatal: cannot lock ref",
      "cannot lock ref",
      "connection refused",
      "acquireLease fatal ref",
      "lock segfault",
    ];
    for (const query of queries) {
      const [{ session: first, hits }] = await service.search(query);
      assert.deepEqual([query, first.id, hits.some(({ kind }) => kind === "tool")], [query, "tool", true]);
    }
  });

  it("demands what is quoted, and gives nothing for nonsense", async () => {
    const { service } = await serve(session("a").prompt("Round the total"), session("b").prompt("Total the round tax"));
    assert.deepEqual(idsOf(await service.search('"round the total" tax')), ["a"]);
    for (const query of [
      "xkcdq blorft",
      "the total eclipse of my heart",
      'round total "vat"',
      "round total eclipse purple giraffe tango",
    ]) {
      assert.deepEqual([query, await service.search(query)], [query, []]);
    }
  });

  it("repairs a word that occurs nowhere, and says so", async () => {
    const { service } = await serve(
      session("a").prompt("Fix the truncation of an empty cart").read("a.ts", "truncaton"),
      session("zh").prompt("购物车的价格有错误").raw({ type: "custom-title", customTitle: "Collisions" }),
    );
    const expected = {
      colisions: "collisions",
      trunaction: "truncation",
      truncasion: "truncation",
      "cart-empty": "cart empty",
      价格错误: "价格 错误",
    };
    for (const [typed, searched] of Object.entries(expected)) {
      const [{ repairs, hits }] = await service.search(typed);
      assert.deepEqual(repairs, [{ typed, searched }]);
      assert.notDeepEqual(highlighted(hits[0]), []);
    }
    assert.equal((await service.search("truncaton"))[0].repairs, undefined);
    assert.deepEqual(await service.search("truncaton", { in: "prompts" }), []);
    for (const query of ['"trunaction"', "cort", "cart_empty"]) assert.deepEqual(await service.search(query), []);
  });

  it("keeps to one part of the sessions", async () => {
    const { service } = await serve(
      session("prompts").prompt("wombat"),
      session("replies").prompt("Go").reply("wombat"),
      session("edits").prompt("Go").edit("a.ts", "a", "wombat"),
      session("commands").prompt("Go").call("Bash", { command: "echo wombat" }),
      session("reads").prompt("Go").read("wombat.ts"),
    );
    for (const part of SEARCH_PARTS) assert.deepEqual(idsOf(await service.search("wombat", { in: part })), [part]);
  });

  it("answers alike in whatever order the files were read, and sees each new one", async () => {
    const { pick } = seeded(2);
    const words = ["cart", "total", "round", "price", "tax"];
    const text = () => `${pick(words)} ${pick(words)}`;
    const sessions = Array.from({ length: 8 }, (_, i) => session(`s${i}`).prompt(text()).reply(text()).reply(text()));
    const answers = async (order: ClaudeSession[]) => {
      const { home, service } = await serve();
      for (const one of order) {
        await service.search("cart total");
        one.save(home);
        await service.refresh();
      }
      return Promise.all(["cart total", "tax", "round price tax"].map((query) => service.search(query)));
    };
    assert.deepEqual(await answers(sessions), await answers(sessions.toReversed()));
  });
});
