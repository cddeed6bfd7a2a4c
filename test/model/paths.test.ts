import assert from "node:assert/strict";
import { baseName, joinPath, pathBelow, pathKey } from "../../src/model/paths";

describe("recorded paths", () => {
  it("have one key for all spellings, and ignore case only on Windows", () => {
    assert.equal(pathKey("C:\\Work\\.\\App\\"), "c:/work/app");
    assert.equal(pathKey("\\\\Server\\Share\\A.ts"), "//server/share/a.ts");
    assert.equal(pathKey("/Work//lib/../A\\b.ts"), "/Work/A\\b.ts");
    assert.equal(pathKey("/../a"), "/a");
  });

  it("are the same with Windows' prefix for long paths, unless that is part of the name", () => {
    for (const path of ["\\\\?\\C:\\App", "//?/c:/App/", "\\\\.\\C:\\App"]) assert.equal(pathKey(path), "c:/app");
    for (const path of ["\\\\?\\UNC\\Host\\App", "//?/unc/Host/App"]) assert.equal(pathKey(path), "//host/app");
    assert.equal(pathKey("\\\\?\\Volume{1}\\App"), "//?/volume{1}/app");
    assert.equal(pathBelow("\\\\?\\C:\\App", "C:\\App\\A.ts"), "A.ts");
    assert.equal(pathBelow("C:\\App", "\\\\?\\C:\\App\\A.ts"), "A.ts");
    assert.equal(joinPath("\\\\?\\UNC\\Host\\App", "a.ts"), "\\\\Host\\App\\a.ts");
    assert.equal(joinPath("/app", "\\\\?\\D:\\a.ts"), "D:\\a.ts");
  });

  it("are joined to a folder as text, in its own style", () => {
    assert.equal(joinPath("/app/src", "../a.ts"), "/app/a.ts");
    assert.equal(joinPath("/", "a.ts"), "/a.ts");
    assert.equal(joinPath("C:\\App", "src/a.ts"), "C:\\App\\src\\a.ts");
    assert.equal(joinPath("/app", "D:\\a.ts"), "D:\\a.ts");
    assert.equal(joinPath(undefined, "./a.ts"), "./a.ts");
  });

  for (const [folder, path, below] of [
    ["/app", "/app", ""],
    ["/app/", "/app/src/a.ts", "src/a.ts"],
    ["/", "/a.ts", "a.ts"],
    ["/app", "/apple/a.ts", undefined],
    ["c:/app", "C:\\APP\\Src\\A.ts", "Src/A.ts"],
    ["C:\\", "C:\\A.ts", "A.ts"],
    // In lower case this letter is two characters long.
    ["C:\\İş", "C:\\İş\\Src\\A.ts", "Src/A.ts"],
  ] as const) {
    it(`give ${below} for ${path} below ${folder}`, () => assert.equal(pathBelow(folder, path), below));
  }

  it("have a base name on any platform", () => {
    assert.deepEqual(["C:\\App\\A.ts", "/app/src/"].map(baseName), ["A.ts", "src"]);
  });
});
