import assert from "node:assert/strict";
import { withShellAccesses } from "../../../src/agents/shell";
import type { ToolCall } from "../../../src/model/events";
import { seeded } from "../../support/random";

function filesOf(text: string, fields: Partial<ToolCall> = {}) {
  const call = { kind: "tool", id: "1", name: "sh", toolKind: "shell", input: text, outcome: "ok", files: [] };
  return withShellAccesses({ ...call, scripts: [{ text, cwd: "/p" }], ...fields } as ToolCall).files;
}

const changesOf = (text: string) => filesOf(text).map(({ path, change }) => [path.replace("/p/", ""), change]);
const here = (program: string) => (script: string) => `${program} <<'END'\n${script}\nEND`;
const [python, node] = [here("python3 -"), here("node")];

const replaced = (oldText: string, newText: string, all: boolean) => ({
  kind: "update",
  replacements: [{ oldText, newText, all }],
});
const UPDATE = { kind: "update" };
const OVERWRITE = { kind: "overwrite" };

describe("an inline script", () => {
  const writes: [string, object][] = [
    [python("p = Path('a')\ns = p.read_text()\np.write_text(s.replace('x', 'y\\n'))"), replaced("x", "y\n", true)],
    [
      python(
        `old = """it's\n  # x"""\nwith open("a") as f:\n    s = f.read()\nif old not in s:\n    sys.exit(1)\n` +
          `s = s.replace(old, r'\\n' "z", 1)\nwith open("a", mode="w", encoding="utf8") as f:\n    f.write(s)`,
      ),
      replaced("it's\n  # x", "\\nz", false),
    ],
    [python("with open('a', 'w') as f: f.write('1'); f.write('2')"), { kind: "overwrite", after: "12" }],
    [`uv run python -c "open('a', 'a').write('more')"`, { kind: "append", after: "more" }],
    [python("p = pathlib.Path('a')\ns = p.read_text()\ns += 'end'\np.write_text(s)"), { kind: "append", after: "end" }],
    [python("s = open('a').read()\ns = re.sub('x', 'y', s)\nopen('a', 'w').write(s)"), UPDATE],
    [python("s = open('a').read()\nfor n in 'xy':\n    s = s.replace(n, 'z')\nopen('a', 'w').write(s)"), UPDATE],
    [python("s = open('a').read()\nopen('a', 'w').write(s.replace('x', f'{y}'))"), UPDATE],
    [python("with open('a', 'w') as f:\n    f.write('1')\n    json.dump(data, f)"), OVERWRITE],
    [python("f = open('a', 'w')\nf.write('1')\nif x:\n    f.write('2')"), OVERWRITE],
    [
      node(
        "const fs = require('fs');\nlet s = fs.readFileSync('a', 'utf8')\n  .replace(`x`, 'y');\nfs.writeFileSync('a', s)",
      ),
      replaced("x", "y", false),
    ],
    [node("const s = fs.readFileSync('a', 'utf8'); fs.writeFileSync('a', s.replace(/'/g, 'y')) // it's"), UPDATE],
    [`node -e "require('fs').appendFileSync('a', 'x')"`, { kind: "append", after: "x" }],
    [`ruby -e 'File.write("a", File.read("a").gsub("x", "y"))'`, replaced("x", "y", true)],
    [`ruby -e 's = File.read("a"); s.gsub!("x", "y"); File.write("a", s)'`, UPDATE],
    [`perl -pi -e 's/x\\(/y(/g' a`, { kind: "update", substitutions: [{ oldText: "x(", newText: "y(", all: true }] }],
    [`perl -0pi.bak -e 's/x/y/' a`, UPDATE],
    [`perl -i -pe 's/(x)/$1/' a`, UPDATE],
    [`perl -e 'open(my $f, ">", "a"); print $f "x"'`, OVERWRITE],
  ];
  for (const [text, change] of writes) {
    it(`writes: ${JSON.stringify(text)}`, () => assert.deepEqual(changesOf(text), [["a", change]]));
  }

  for (const text of [
    python("print(len(open('a').read()))"),
    python("# open('a', 'w')\nprint(\"open('a', 'w')\")"),
    python("if ready:\n    open('a', 'w').write('x')"),
    python("if ready: x = 1; open('a', 'w')"),
    python("def save():\n    Path('a').write_text('x')"),
    python("p = 'a'\nfor p in names:\n    pass\nopen(p, 'w')"),
    python("os.chdir('b')\nopen('a', 'w')"),
    python("open(sys.argv[1], 'w')"),
    python("open('a', mode)"),
    node("if (x) {\n  y();\n  fs.writeFileSync('a', 'x');\n}"),
    node("if (x)\n  fs.writeFileSync('a', 'x');"),
    here("python3 tool.py")("open('a', 'w')"),
    here("python3 -m json.tool")("open('a', 'w')"),
    `perl -pe 's/x/y/' a`,
  ]) {
    it(`writes nothing for certain: ${JSON.stringify(text)}`, () => assert.deepEqual(changesOf(text), []));
  }

  it("follows folders, and several files in turn", () => {
    const script = "p = Path('b') / 'a'\np.write_text('1')\np = Path('c')\np.write_text('2')";
    assert.deepEqual(
      changesOf(`cd d && ${python(script)}`).map(([path]) => path),
      ["d/b/a", "d/c"],
    );
  });

  it("may or may not have written if it died", () => {
    const text = python("open('a', 'w').write('x')");
    const output = "Traceback (most recent call last):\nKeyError: 1";
    assert.equal(filesOf(text, { outcome: "failed", output: `Exit code 1\n${output}` })[0].outcome, "unknown");
    assert.equal(filesOf(`${text}\nls`, { output })[0].outcome, "unknown");
    assert.equal(filesOf(`${text}\nls`)[0].outcome, undefined);
  });

  it("does not cost a script its other accesses, whatever it holds", () => {
    const pieces = [
      "open",
      "(",
      ")",
      "'a'",
      '"""',
      ",",
      ".",
      "write",
      "=",
      "s",
      "\n",
      " ",
      "+",
      "/",
      "with",
      ":",
      "\\",
    ];
    const { pick } = seeded(1);
    for (let n = 0; n < 300; n++) {
      const script = Array.from({ length: 30 }, () => pick(pieces)).join("");
      assert.equal(filesOf(`cat b; ${pick([python, node])(`${script} `)}`)[0].path, "/p/b");
    }
  });
});
