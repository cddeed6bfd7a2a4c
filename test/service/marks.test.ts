import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";
import { until } from "../support/until";

/** As the first release wrote it. Never change it: every later one must open it. */
const FIRST_FORMAT = path.join(__dirname, "../../fixtures/stores/marks-v1");

describe("names and pins", () => {
  const { open } = useServices();
  let home: string, store: string;
  const titleAndPin = async (service, id = "cart") => {
    const { title, pinned } = await service.getSessionMetadata(id);
    return [title, pinned];
  };

  beforeEach(() => {
    [home, store] = [scratch(), scratch()];
    new ClaudeSession({ id: "cart" }).prompt("Fix the total").edit("a.ts").save(home);
    new ClaudeSession({ id: "blog" }).prompt("Start a blog").save(home);
  });

  it("show in every answer, are searched, and can be taken back", async () => {
    const service = await open(home, { store });
    assert.equal((await service.rename("ca", " Café\n\x1bpriceRounding 請求書")).name, "Café priceRounding 請求書");
    await service.pin("ca", true);
    assert.equal((await service.sessionsByFile("a.ts"))[0].session.title, "Café priceRounding 請求書");
    assert.deepEqual(idsOf(await service.listSessions({ pinned: true })), ["cart"]);
    assert.deepEqual(idsOf(await service.listSessions({ pinned: false })), ["blog"]);
    for (const query of ["cafe", "round", "求書", '"café pricerounding"']) {
      assert.equal((await service.search(query))[0].hits[0].kind, "title", query);
    }
    await service.rename("cart", " ");
    await service.pin("cart", false);
    assert.deepEqual(await titleAndPin(service), ["Fix the total", undefined]);
    assert.deepEqual(await service.search("cafe"), []);
  });

  it("refuse an unknown session and a name past the limit", async () => {
    const service = await open(home, { store });
    await assert.rejects(service.pin("nothing", true), /No session has the id/);
    await assert.rejects(service.rename("cart", "x".repeat(201)), /at most 200/);
  });

  it("of several services all hold, and outlive the index", async () => {
    const [one, other] = [await open(home, { store }), await open(home, { store })];
    await Promise.all([one.rename("cart", "Cart"), other.pin("cart", true), other.rename("blog", "Blog")]);
    await one.refresh();
    assert.deepEqual(await titleAndPin(one), ["Cart", true]);
    const withoutIndex = scratch();
    fs.cpSync(store, withoutIndex, { recursive: true, filter: (file) => !path.basename(file).startsWith("index-") });
    const later = await open(home, { store: withoutIndex });
    assert.deepEqual(await titleAndPin(later), ["Cart", true]);
    assert.deepEqual(await titleAndPin(later, "blog"), ["Blog", undefined]);
  });

  it("reach a service that watches, with no question asked", async () => {
    const changes = [];
    const window = await open(home, {
      store,
      watch: true,
      background: true,
      onChange: (change) => changes.push(change),
    });
    await window.refresh();
    const terminal = await open(home, { store });
    for (const mark of [() => terminal.rename("cart", "Cart"), () => terminal.pin("cart", true)]) {
      changes.length = 0;
      await mark();
      await until(() => changes.includes("everything"));
    }
    assert.deepEqual(await titleAndPin(window), ["Cart", true]);
  });

  it("are read in their first format, beside the draft of a write that crashed", async () => {
    fs.cpSync(FIRST_FORMAT, store, { recursive: true });
    fs.writeFileSync(path.join(store, "names/a.json.1.tmp"), '{"vers');
    const service = await open(home, { store });
    assert.deepEqual(await titleAndPin(service), ["Rounding, 合計", true]);
    assert.deepEqual((await service.doctor()).warnings, []);
  });

  for (const [text, why] of [
    ['{"version":1,"sessionId":"ca', /damaged/],
    ["null", /damaged/],
    ['{"version":1,"sessionId":"cart","value":7}', /damaged/],
    ['{"version":2,"sessionId":"cart","value":"Later"}', /newer/],
  ] as const) {
    it(`leave ${text} as it is, which costs that name alone`, async () => {
      fs.cpSync(FIRST_FORMAT, store, { recursive: true });
      const file = path.join(store, "names", fs.readdirSync(path.join(store, "names"))[0]);
      fs.writeFileSync(file, text);
      const service = await open(home, { store });
      for (const name of ["New", ""]) await assert.rejects(service.rename("cart", name), why);
      assert.equal((await service.rename("blog", "Blog")).title, "Blog");
      assert.deepEqual(await titleAndPin(service), ["Fix the total", true]);
      assert.match((await service.doctor()).warnings.join(), why);
      assert.equal(fs.readFileSync(file, "utf8"), text);
    });
  }
});
