import assert from "node:assert/strict";
import { countWriters } from "../../src/agents/shell/writers";

describe("the commands of a script that may change files", () => {
  for (const [script, expected] of [
    ["cd src && rg -n 'a > b' *.go | head -5; sed -n '1,20p' a.go 2>/dev/null", 0],
    ["git -C app diff --stat && python3 -m pytest -q 2>&1", 0],
    ["cat > a.md <<'EOF'\n$(date) `ls`\nEOF", 1],
    ["sed -n 'w copy' a.go", 1],
    ["sed -n 1p -i a.go", 1],
    ["find . -name '*.go' -exec gofmt -w {} +", 1],
    ["go test ./... -update", 1],
    ["npm test", 1],
    ["git commit -am Tidy", 1],
    ["(gofmt -w . && echo done >> log)", 2],
    ['echo "$(prettier -w .)"', Infinity],
    ["cat <<EOF\n$(make)\nEOF", Infinity],
    ["for f in *; do ls; done", Infinity],
    ["echo 'open", Infinity],
  ] as const) {
    it(`are ${expected} in ${JSON.stringify(script)}`, () => assert.equal(countWriters(script), expected));
  }
});
