import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root } from "../../scripts/lib/root.mjs";
import { scratch } from "./scratch";

const FIXTURE = path.join(root, "fixtures/shop");

/** fixtures/shop in a scratch home, with the transcripts' paths moved there. */
export function stageShop() {
  const home = scratch();
  execFileSync("tar", ["-xzf", "-"], { cwd: home, input: fs.readFileSync(path.join(FIXTURE, "home.tar.gz")) });
  for (const name of fs.readdirSync(home, { recursive: true, encoding: "utf8" })) {
    const file = path.join(home, name);
    if (!fs.statSync(file).isFile()) continue;
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("/home/dev", home.replaceAll("\\", "/")));
  }
  const folder = path.join(home, "src/shop");
  const env = isolatedEnvironment(home, path.join(home, "store"));
  execFileSync("git", ["clone", "-q", "-c", "core.autocrlf=false", path.join(FIXTURE, "repo.bundle"), folder], { env });
  const git = (args: string[], input?: string) =>
    execFileSync("git", args, { cwd: folder, env, input, encoding: "utf8", stdio: "pipe" });
  git(["remote", "set-url", "origin", "https://github.com/example/shop.git"]);
  return { home, folder, git };
}
