import assert from "node:assert/strict";
import { patchText } from "../../src/report/terminal/patch";
import { ClaudeSession, REJECTION } from "../support/claude";
import { openService, useServices } from "../support/service";
import { stageShop } from "../support/shop";

const MENU = "web/src/café menu.ts";
const CART = "web/src/cart.ts";

/** Each session's commit, and that of the file which it edited when it was resumed. */
const COMMITS = {
  b253c412: ["9677a11", "2d174d6"],
  "01a2acec-0885": ["62b168f", "d4ba925"],
  d03dd0d2: ["7c5543d", "96a7b11"],
  "9760014d": ["4971bee", "f38ad38"],
  "01a2acec-6943": ["cbd6b24"],
  "3983800f": ["0b477ac"],
  a066e5f0: ["a23224d"],
  "68318a76": ["94cdc31"],
  "755db3c9": ["089f8c0"],
  f8605bfb: ["cf87956"],
  "01a2aced-281e": ["9ab0ba5"],
  "9be3dcd8": ["12c8db0"],
  ce50d89c: ["6a18517"],
  f584f3dd: ["c8e0e1e"],
  "01a2aced-a46c": ["5c9f80d"],
  efbc1ca2: ["be8aeb9"],
  "01a2acee-06cb": ["a65939a"],
  "01ae801c": ["48700d1"],
  d2452a0d: ["3a2a78a"],
  "01a2acee-453c": ["bc860bf"],
  dabea142: ["170e5a4"],
  "01a2acee-838b": ["d4ba925"],
};

/** What a commit has beyond the session's diff: other work, or a sed on a file that the transcript never shows whole. */
const BEYOND = {
  "01a2acec-0885@d4ba925": ["api/orders.go"],
  "01a2acee-838b@d4ba925": [MENU],
  "ce50d89c@6a18517": ["api/orders.go"],
  "d2452a0d@3a2a78a": ["scripts/product_reward.py", "web/src/voucher-point.ts"],
  "755db3c9@089f8c0": [CART],
  "01ae801c@48700d1": [CART],
};

describe("the diffs of the shop's sessions", function () {
  this.timeout(30_000);
  let shop, service;
  before(async () => {
    shop = stageShop();
    service = await openService(shop.home, { runGit: true, workspace: [shop.folder] });
  });
  after(() => service.close());

  /** In git's index alone, so that the checkout stays as it is. */
  function replay(files, commit) {
    shop.git(["read-tree", `${commit}^`]);
    shop.git(["apply", "--cached", "--whitespace=nowarn"], `${patchText(files)}\n`);
    return shop.git(["diff", "--cached", "--name-only", "-z", commit]).split("\0").filter(Boolean);
  }

  it("are all replayed here", async () => {
    assert.equal((await service.listSessions()).length, Object.keys(COMMITS).length);
  });

  for (const [id, [commit, resumed]] of Object.entries(COMMITS)) {
    it(`turn the commit before ${commit} into it, for ${id}`, async () => {
      const files = await service.changes(id);
      const later = files.filter(({ label }) => resumed && label === MENU);
      const first = files.filter((file) => !later.includes(file));
      assert.deepEqual(replay(first, commit), BEYOND[`${id}@${commit}`] ?? []);
      if (resumed) assert.deepEqual(replay(later, resumed), BEYOND[`${id}@${resumed}`] ?? []);
    });
  }

  it("take nothing from the recorded commit where git may not run", async () => {
    const untrusted = await openService(shop.home, { workspace: [shop.folder] });
    const scope = { path: "scripts/report.py" };
    const answers = [await service.changes("01a2acee-453c", scope), await untrusted.changes("01a2acee-453c", scope)];
    await untrusted.close();
    assert.deepEqual(
      answers.map(([{ rebuilt, added }]) => [rebuilt, added]),
      [
        [true, 2],
        [false, 2],
      ],
    );
  });
});

describe("a session's changes", () => {
  const { serve } = useServices();
  const NUMBERED = "1\tone\n2\ttwo\n3\t";

  it("narrow to one edit, in the whole file as it was then", async () => {
    const session = new ClaudeSession().prompt("Count").read("a.ts", NUMBERED).edit("a.ts", "one", "1");
    const { service } = await serve(session.edit("a.ts", "two", "2").edit("a.ts", "2", "II", { error: REJECTION }));
    const [{ writes }] = await service.fileHistory("/home/dev/app/a.ts");
    const [[all], [second], [rejected]] = await Promise.all(
      [undefined, writes[1].eventId, writes[2].eventId].map((eventId) => service.changes(session.id, { eventId })),
    );
    assert.deepEqual(all.parts[0].texts, { before: "one\ntwo\n", after: "1\n2\n" });
    assert.deepEqual(second.parts[0].texts, { before: "1\ntwo\n", after: "1\n2\n" });
    assert.deepEqual(
      [rejected.parts, rejected.notes],
      [[{ hunks: [{ lines: ["-2", "+II"] }] }], ["An edit was rejected, and changed nothing."]],
    );
  });

  it("never take a part of a file for all of it", async () => {
    const session = new ClaudeSession().prompt("Count");
    session.call("Read", { file_path: "limited.ts", limit: 3 }, { output: NUMBERED });
    session.read("later.ts", "7\tone\n8\t").read("cut.ts", `${NUMBERED}\n<system-reminder>Output truncated`);
    for (const name of ["limited.ts", "later.ts", "cut.ts"]) session.edit(name, "one", "1");
    const files = await (await serve(session)).service.changes(session.id);
    assert.deepEqual(
      files.map(({ rebuilt }) => rebuilt),
      [false, false, false],
    );
  });

  it("narrow to a file or folder, by any of its names", async () => {
    const session = new ClaudeSession().prompt("Add").write("lib/a.ts", "a\n").write("lib.ts", "b\n");
    const { service } = await serve(session);
    for (const path of ["lib", "lib/a.ts", "/home/dev/app/lib/a.ts"]) {
      const files = await service.changes(session.id, { path });
      assert.deepEqual(
        files.map(({ label }) => label),
        ["lib/a.ts"],
      );
    }
  });
});
