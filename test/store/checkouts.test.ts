import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RememberedCheckouts } from "../../src/store/checkouts";

const checkout = (root: string) => ({ root, commonDir: "/shop/.git" });
const rootsIn = (memory: RememberedCheckouts) => [...memory.all().keys()].sort();

describe("RememberedCheckouts", () => {
  let store: string;
  beforeEach(() => {
    store = mkdtempSync(join(tmpdir(), "backstory-checkouts-"));
  });
  afterEach(() => {
    rmSync(store, { recursive: true });
  });

  it("keeps what several processes saw", () => {
    const [one, other] = [new RememberedCheckouts(store), new RememberedCheckouts(store)];
    assert.deepEqual(rootsIn(other), []);
    one.remember([checkout("/a")]);
    other.remember([checkout("/b")]);
    assert.deepEqual(rootsIn(new RememberedCheckouts(store)), ["/a", "/b"]);
    assert.deepEqual(readdirSync(store), ["checkouts-v1.json"]);
  });

  it("puts back what a racing process overwrote", () => {
    const memory = new RememberedCheckouts(store);
    memory.remember([checkout("/a")]);
    writeFileSync(join(store, "checkouts-v1.json"), JSON.stringify([checkout("/b")]));
    memory.reload();
    assert.deepEqual(rootsIn(new RememberedCheckouts(store)), ["/a", "/b"]);
  });

  it("loses only a damaged entry, and survives a damaged file", () => {
    writeFileSync(join(store, "checkouts-v1.json"), JSON.stringify([null, { root: 1, commonDir: "" }, checkout("/a")]));
    assert.deepEqual(rootsIn(new RememberedCheckouts(store)), ["/a"]);
    writeFileSync(join(store, "checkouts-v1.json"), "[{");
    assert.deepEqual(rootsIn(new RememberedCheckouts(store)), []);
  });

  it("remembers in memory where the store cannot be written", () => {
    writeFileSync(join(store, "file"), "");
    const memory = new RememberedCheckouts(join(store, "file", "store"));
    memory.remember([checkout("/a")]);
    memory.reload();
    assert.deepEqual(rootsIn(memory), ["/a"]);
  });
});
