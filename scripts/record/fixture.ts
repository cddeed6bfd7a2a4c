import fs from "node:fs";
import path from "node:path";
import { type Job, placesOf, recipeNamed } from "./recipe";
import { relocator, tidier, tidyDatabase } from "./tidy";

export const RECORDINGS = path.join(__dirname, "..", "..", "fixtures", "recordings");

const MOST_BYTES = 400_000;

function filesBelow(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => fs.lstatSync(path.join(folder, name)).isFile());
}

function copyTidied(job: Job, folder: string) {
  const { keeps, cut, emptiesTables } = recipeNamed(job.name);
  const { home } = placesOf(job);
  const relocate = relocator(job);
  const tidy = tidier(relocate, cut);
  for (const name of filesBelow(home).filter((one) => keeps.test(one) && !/-(?:wal|shm|journal)$/.test(one))) {
    const file = path.join(home, name);
    const copy = path.join(folder, "home", relocate(name));
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    const text = fs.readFileSync(file, "utf8");
    if (text.startsWith("SQLite format 3")) tidyDatabase(file, copy, tidy, emptiesTables);
    else fs.writeFileSync(copy, tidy(text));
  }
  fs.copyFileSync(path.join(job.scratch, "truth.json"), path.join(folder, "truth.json"));
}

function assertFit({ scratch }: Job, folder: string) {
  let size = 0;
  for (const file of filesBelow(folder).map((name) => path.join(folder, name))) {
    const bytes = fs.readFileSync(file);
    if (bytes.includes(path.basename(scratch))) throw new Error(`${file} still names the scratch folder.`);
    size += bytes.length;
  }
  if (size > MOST_BYTES) throw new Error(`${folder} has ${size} bytes. Have the recipe keep less, or cut more.`);
}

/** Replaces the agent's fixture by what was recorded, and returns its folder. */
export function writeFixture(job: Job) {
  const draft = path.join(job.scratch, "fixture");
  fs.mkdirSync(draft);
  copyTidied(job, draft);
  assertFit(job, draft);
  const folder = path.join(RECORDINGS, job.name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(draft, folder, { recursive: true });
  return folder;
}
