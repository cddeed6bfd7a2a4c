import assert from "node:assert/strict";
import { withShellAccesses } from "../../../src/agents/shell";
import { countLines, hunksOf } from "../../../src/model/changes";
import type { ToolCall } from "../../../src/model/events";
import { seeded } from "../../support/random";

const callOf = (text: string, fields = {}): ToolCall => ({
  ...{ kind: "tool", id: "1", name: "sh", toolKind: "shell", input: text, outcome: "ok", files: [] },
  ...{ scripts: [{ text, cwd: "/p" }], ...fields },
});
const filesOf = (text: string, fields = {}) => withShellAccesses(callOf(text, fields)).files;

/** Such as "move b<a, read c?": "?" is unknown, "!" failed and "-" rejected. */
function brief(text: string, fields: Partial<ToolCall> = {}) {
  const marks = { ok: "", unknown: "?", failed: "!", rejected: "-" };
  const one = ({ path, change, outcome = fields.outcome ?? "ok" }) =>
    `${change?.kind ?? "read"} ${path}${change?.from ? `<${change.from}` : ""}${marks[outcome]}`;
  return filesOf(text, fields).map(one).join(", ").replaceAll("/p/", "");
}

function table(title: string, rows: string[][], fields = {}) {
  describe(title, () => {
    for (const [text, expected, output] of rows) {
      it(JSON.stringify(output ? [text, output] : text), () =>
        assert.equal(brief(text, { ...fields, output }), expected),
      );
    }
  });
}

table("the files that a command names", [
  ["cat a 'b c' d\\ e a - /dev/null", "read a, read b c, read d e"],
  ["head -n 5 a; tail -20 b; tail -c+3 c; tail +2 d", "read a, read b, read c, read d"],
  ["nl -b a -w 3 f | sed -n '1,5p'", "read f"],
  ["sed -n -e 1p -e 2p a; cat -- -b", "read a, read -b"],
  ["grep -A 3 -m1 x.y Makefile lib; grep -e x a", "read Makefile, read lib, read a"],
  ["grep -rn --include '*.ts' x src a.ts .github conf.d", "read a.ts"],
  ["rg -g a.ts -t go x.y src b.ts; rg --files c.ts", "read b.ts"],
  ["rg x next.js", "", "next.js/a.ts:1:x"],
  ['grep "$P" a; grep $FLAGS x b', "read a"],
  ['cat ~/a *.ts {a,b} "$F" "$(cat c)" "~" > "$OUT"', "read ~"],
  ["wc -l < a > b 2>> c; make &> d; make >&2 2>&1 >/dev/null", "read a, overwrite b, append c, overwrite d"],
  ["make | sudo -u root tee -a a b", "append a, append b"],
  ["X=1 env Y=2 timeout 5 /bin/cat a; command -v cat b; cat --help c", "read a"],
  ["ssh host cat a; echo cat b; xargs rm c; ./cat d; git commit -m 'rm e > f'; [[ a > b ]]", ""],
  [
    "sed -i '' 1d a; sed -i.bak 1d b; sed -Ei .bak -e 1d c; sed --in-place 1d d",
    "update a, update b, update c, update d",
  ],
  ["rm -rf a/ -- -b; rm -i c; rm -r .; git rm --cached d; git rm -q e '*.f'", "delete a, delete -b, delete e"],
  ["mv a.ts b.ts", "delete a.ts, move b.ts<a.ts"],
  ["git -C lib mv old new", "delete lib/old, move lib/new<lib/old"],
  ["mv a.ts b.ts lib", "delete a.ts, move lib/a.ts<a.ts, delete b.ts, move lib/b.ts<b.ts"],
  ["mv a.ts lib; mv src/x lib; mv old/ new/", "delete a.ts, delete src/x, delete old"],
  ["mkdir -p lib && mv a.ts lib", "delete a.ts, move lib/a.ts<a.ts"],
  ["cp x/a.ts .; cp -t lib b; cp c lib/", "read x/a.ts, copy a.ts<x/a.ts, copy lib/b<b, copy lib/c<c"],
  ["cp -n a.ts b.ts; git mv -n a.ts b.ts; cp -r a/. b; mv *.ts lib/; git --work-tree=x mv a b", ""],
  ["cp /dev/null a.log", "overwrite a.log"],
  [
    "cd lib && apply_patch <<'E'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n*** End Patch\nE",
    "delete lib/a, move lib/b<lib/a",
  ],
  ["cat a; if", ""],
]);

table("the folder of a command", [
  ["cd a && cat x; cd ../b\ncat y", "read a/x, read b/y"],
  ["(cd a; cat x); cat y; cd b | true; cd c & cat z", "read a/x, read y, read z"],
  ["{ cd a; } > log; cat x", "overwrite log, read a/x"],
  ['cd "$D"; cat x /y; cd /q; cat z', "read /y, read /q/z"],
  ...["cd", "cd -", "cd ~/a", "popd", "source go.sh", "f() { cd a; }; f", "cd a 2>/dev/null", "make && cd a"].map(
    (first) => [`${first}; cat x`, ""],
  ),
  ...["if x; then cd a; fi", "for d in a; do cd a; done", "cd a || cd b"].map((first) => [`${first}; cat x`, ""]),
  ["cd a; cat x", "", "bash: line 1: cd: a: No such file or directory"],
  ["cd a; cat x", "", "(eval):cd:1: no such file or directory: a"],
  ["cd a; cat x", "", "Output: bash: line 1: cd: a: No such file or directory"],
  ["cd a || exit 1; cat x", "read a/x"],
  [". .venv/bin/activate && cat x", "read x"],
  ["bash -lc 'cd a && cat x'; cat y; bash -n -c 'rm z'; sh <<E\nrm w\nE", "read a/x, read y, delete w"],
  ["cd /dev && cat null", ""],
]);

table("a script that succeeded", [
  ["make && rm a", "delete a"],
  ["make && rm a; ls", "delete a?"],
  ["mkdir d && echo x > d/a; ls", "overwrite d/a"],
  ["cat a; ls", "read a!", "Output: cat: a: No such file or directory"],
  ["cat app/[id].ts a?.ts a/{1..3} <(ls) @(a|b); (( a > b )); echo x > >(wc)", ""],
  ["cat a || rm b", "read a"],
  ["cat a 2>/dev/null || true", "read a?"],
  ["cat a b | wc", "read a!, read b?", "cat: a: No such file or directory"],
  ["echo x > d/a && rm b; ls", "overwrite d/a!, delete b?", "bash: d/a: No such file or directory"],
  ["mv a.ts b.ts; ls", "delete a.ts!, move b.ts<a.ts!", "mv: cannot stat 'a.ts': No such file or directory"],
  ["if grep -q x a; then rm b; else rm c; fi; while x; do rm d; done; case x in y) rm e;; esac", "read a"],
  ["f() { rm a; }; cat() { :; }; cat /b", ""],
  ["test -f a && exit 0; rm b", "delete b?"],
  ["exit; rm a", ""],
  ["make > log &", "overwrite log?"],
]);

table(
  "a script that failed",
  [
    ["cat a", "read a!"],
    ["echo x > a", "overwrite a!", "Exit code 1"],
    ["rm a b", "delete a?, delete b!", "Exit code 1\nrm: b: No such file or directory"],
    ["grep x a", "read a", "Exit code 1"],
    ["grep x a", "read a!", "Exit code 2\ngrep: a: No such file or directory"],
    ["make > log", "overwrite log", "Exit code 2"],
    ["echo x > a\nmake", "overwrite a", "Exit code 2"],
    ["echo x > a\nmake", "overwrite a?", "The call was dropped"],
    ["make; echo x > a; make", "overwrite a?", "Exit code 143"],
    ["ls *.x; echo x > a; make", "overwrite a?", "Exit code 1\n(eval):1: no matches found: *.x"],
    ["set -e; make; rm a; rm b", "delete a?, delete b?", "Exit code 2"],
    ["cd a && rm b && make", "", "Exit code 1\n(eval):cd:1: no such file or directory: a"],
    ["rm a && make && rm b", "delete a?, delete b!", "Exit code 2"],
  ],
  { outcome: "failed" },
);
table("a script that was rejected", [["cd a; make && rm b; cat c", "delete a/b-, read a/c-"]], { outcome: "rejected" });
table("a script with no result", [["cd a; rm b", "delete a/b?"]], { outcome: "unknown" });

describe("the text that a command writes", () => {
  for (const [text, after] of [
    ["cat > a <<'E'\n$x \\$ `y`\n\tz\nE", "$x \\$ `y`\n\tz\n"],
    ["cat <<E > a\n\\$x \\\\ \\n one\\\ntwo\nE", "$x \\ \\n onetwo\n"],
    ["cat > a <<E\n$x\nE", undefined],
    ["cat > a <<-E\n\t\tx\ty\n\tE", "x\ty\n"],
    ["cat > a <<E\ncut off", undefined],
    ["cat - b > a <<E\nx\nE", undefined],
    ["python3 > a <<E\nx\nE", undefined],
    ["cat <<E | tee a >/dev/null\nx\nE", "x\n"],
    ["echo x | sort | tee a", undefined],
    ["echo x >&2 | tee a", undefined],
    ["tee a <<< 'x y'", "x y\n"],
    ["echo 'x  y' z >> a", "x  y z\n"],
    ["echo -n x > a", "x"],
    ["echo 'x\\ny' > a", undefined],
    ["echo x 2> a", undefined],
    ["printf '%s\\t100%%\\n' x y > a", "x\t100%\ny\t100%\n"],
    ["printf '%05d' 1 > a", undefined],
    ["> a", ""],
  ]) {
    it(JSON.stringify(text), () => {
      const [{ change, inferred }] = filesOf(text).filter(({ path }) => path === "/p/a");
      assert.deepEqual([change.after, inferred], [after, true]);
    });
  }
});

describe("sed's substitutions", () => {
  const changeOf = (options: string) => filesOf(`sed -i ${options} a`)[0].change;

  it("are exact where they are literal, and count no lines", () => {
    const change = changeOf(String.raw`-e 's/f(a\.b)/[&]\/\&/; s|x/y||g' -e 's/1/2/'`);
    assert.deepEqual(change.substitutions, [
      { oldText: "f(a.b)", newText: "[f(a.b)]/&", all: false },
      { oldText: "x/y", newText: "", all: true },
      { oldText: "1", newText: "2", all: false },
    ]);
    assert.deepEqual(countLines(hunksOf(change)), { added: 0, removed: 0 });
  });

  it("are left out where any part is not", () => {
    const scripts = ["s/a.b/c/", "s/^a/b/", "3s/a/b/", "s/a/b/2", "s/a/b/;1d", "s/\\(a\\)/b/", "s/a/\\n/", "s//b/"];
    for (const options of [...scripts.map((script) => `'${script}'`), "-E 's/a+/b/'", "-n s/a/b/", '"s/a/$B/"']) {
      assert.deepEqual(changeOf(options), { kind: "update" }, options);
    }
  });
});

describe("inferring accesses", () => {
  it("defers to what was recorded, and leaves the call as it was", () => {
    const call = callOf("cat a; rm a b", { files: [{ path: "/p/a", operation: "write" }] });
    assert.deepEqual(
      withShellAccesses(call).files.map(({ path, inferred }) => [path, inferred]),
      [
        ["/p/a", undefined],
        ["/p/a", true],
        ["/p/b", true],
      ],
    );
    assert.equal(call.files.length, 1);
  });

  it("follows Git Bash's paths, and keeps relative ones where no folder is recorded", () => {
    const paths = (text, cwd) => filesOf("", { scripts: [{ text, cwd }] }).map(({ path }) => path);
    assert.deepEqual(paths("cat lib/a /d/b 2>nul", "C:\\p"), ["C:\\p\\lib\\a", "D:/b"]);
    assert.deepEqual(paths("cat ./a; cd lib; cat b", undefined), ["a", "lib/b"]);
  });

  it("does not say which of several scripts failed", () => {
    const scripts = [{ text: "rm /a" }, { text: "make" }];
    assert.equal(brief("", { scripts, outcome: "failed", output: "Exit code 1" }), "delete /a?");
  });

  it("stops at its limits", () => {
    const nested = (depth) => `${"( ".repeat(depth)}cat a${" )".repeat(depth)}`;
    assert.deepEqual([brief(nested(20)), brief(nested(40)), brief(nested(100_000))], ["read a", "", ""]);
    for (const filler of ["x".repeat(2 ** 20), "$(".repeat(100_000), "<<a ".repeat(100_000)]) {
      assert.equal(brief(`cat a; echo ${filler}`), "");
    }
    assert.equal(filesOf("rm a;".repeat(100_000)).length, 5000);
    assert.ok(filesOf(`echo ${"x".repeat(500_000)} | tee ${"a ".repeat(1000)}`).length < 50);
  });

  it("never gives a path that needs expansion, whatever the script", () => {
    const { pick } = seeded(1);
    const words = "cat cd mv cp rm sed -i tee a.ts b/ $x *.ts ~/c `y` > >> < <<E E \n ; && || | ( ) { } ".split(" ");
    for (let round = 0; round < 2000; round++) {
      const text = Array.from({ length: 7 }, () => pick(words)).join(" ");
      for (const { path } of filesOf(text)) assert.match(path, /^\/p[^$*~`]*$/, text);
    }
  });
});
