import fs from "node:fs";
import path from "node:path";
import { put, scratch } from "../../test/support/scratch";
import { type Corpus, filesUnder } from "./measure";

/** The starts of UUIDs, and of the ids of messages, requests and calls. */
const IDS = /\b(?:[0-9a-f]{8}(?=(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|(?:msg|req|toolu|call)_(?=\w{12}))/g;

function inCopy(text: string, copy: number) {
  const shifted = (hex: string) => ((parseInt(hex, 16) + copy * 0x9e3779b1) % 2 ** 32).toString(16).padStart(8, "0");
  return copy === 0 ? text : text.replace(IDS, (start) => (start.endsWith("_") ? start + copy : shifted(start)));
}

/**
 * Runs `work` on a scratch home that holds the corpus's Claude Code transcripts so many times, then deletes it.
 * Each copy has ids of its own, so none is taken for another's history. All ran in the same repository.
 */
export async function withEnlarged<T>(corpus: Corpus, times: number, work: (larger: Corpus) => Promise<T>) {
  const home = scratch();
  try {
    for (const file of filesUnder(path.join(corpus.home, ".claude/projects"))) {
      const [name, text] = [path.relative(corpus.home, file), fs.readFileSync(file, "latin1")];
      for (let copy = 0; copy < times; copy++)
        put(path.join(home, inCopy(name, copy)), Buffer.from(inCopy(text, copy), "latin1"));
    }
    return await work({ home, root: corpus.root });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
