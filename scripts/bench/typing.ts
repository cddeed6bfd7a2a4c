// Search as the quick pick asks it, key by key, among 10,000 sessions of one project.
import assert from "node:assert/strict";
import { ClaudeSession, uuid } from "../../test/support/claude";
import { scratch } from "../../test/support/scratch";
import { bytesUnder, fastest, megabytes, ms, serviceOn, type Suite } from "./measure";

const SESSIONS = 10_000;
const TURNS = 3;
const QUERIES = 5;
const ROUNDS = 3;
const MOST_MS = 30;
const COMMONEST = "the to a and of in is it that for we this with on not be i you when where did how".split(" ");

let state = 1;
/** From 0 to 1, and the same in every run. The tests' generator is too slow for millions of words. */
const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = (letters: string) => letters[Math.floor(random() * letters.length)];
const syllable = () => pick("bcdfghklmnprstvw") + pick("aeiou");
const VOCABULARY = COMMONEST.concat(
  Array.from({ length: 20_000 }, () => Array.from({ length: 2 + Math.floor(random() * 3) }, syllable).join("")),
);
/** As in real text, the nth word is a nth as frequent as the first. */
const word = () => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1];
const text = (words: number) => Array.from({ length: words }, word).join(" ");

function generate(i: number) {
  const session = new ClaudeSession({ id: uuid(`typing ${i}`) }).wait(i * 60_000);
  const prompts = Array.from({ length: TURNS }, () => text(20));
  for (const prompt of prompts) session.prompt(prompt).read(`src/${word()}.ts`, text(100)).reply(text(50));
  return { session, recalled: `where did we ${prompts[1].split(" ").slice(0, 8).reverse().join(" ")}` };
}

export const typingSuite: Suite = async function* () {
  const [home, store] = [scratch(), scratch()];
  const queries: string[] = [];
  for (let i = 0; i < SESSIONS; i++) {
    const { session, recalled } = generate(i);
    session.save(home);
    if (i < QUERIES) queries.push(recalled);
  }
  // As in an editor. Otherwise a question looks at every file, once a second.
  const service = await serviceOn(home, { store, background: true });
  const search = (query: string) => service.search(query, { workspace: ["/home/dev/app"], limit: 21 });
  await service.refresh();
  let added = 0;
  /** Nothing that an earlier search found is kept past a change. */
  const changeIndex = async () => {
    generate(SESSIONS + added++).session.save(home);
    await service.refresh();
  };

  const [keys, pasted]: number[][] = [[], []];
  for (const query of queries) {
    const best = Array<number>(query.length + 1).fill(Infinity);
    for (let round = 0; round < ROUNDS; round++) {
      await changeIndex();
      for (let typed = 1; typed <= query.length; typed++) {
        best[typed] = Math.min(best[typed], ...(await fastest(1, () => search(query.slice(0, typed)))));
      }
      await changeIndex();
      best[0] = Math.min(best[0], ...(await fastest(1, () => search(query))));
    }
    pasted.push(best[0]);
    keys.push(...best.slice(1));
  }
  assert.ok((await search(VOCABULARY[100])).length > 0);
  await service.close();

  keys.sort((a, b) => a - b);
  const among = `among ${SESSIONS.toLocaleString("en")} sessions`;
  for (const [which, share] of Object.entries({ middle: 0.5, "95th in 100": 0.95, slowest: 1 })) {
    const time = keys[Math.ceil(share * keys.length) - 1];
    yield {
      work: `The ${which} of ${keys.length} keys ${among}`,
      measured: ms(time),
      target: `under ${MOST_MS} ms`,
      holds: time < MOST_MS,
    };
  }
  yield { work: `The slowest whole query, pasted ${among}`, measured: ms(Math.max(...pasted)) };
  yield { work: "Their store", measured: megabytes(bytesUnder(store)) };
};
