import assert from "node:assert/strict";
import path from "node:path";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { seeded } from "../support/random";
import { editOf, readWhole } from "../support/recorded-edits";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const SEEDS = 40;
const STEPS = 30;

/** An agent, a person, a formatter and git all change one file. It gives every text that the file really held. */
function play(seed: number, home: string) {
  const { below, pick } = seeded(seed);
  const file = path.join(home, "app", `file${seed}.go`);
  const ending = pick(["\n", "\n", "\r\n"]);
  let words = 0;
  const word = () => `w${words++}x`;
  let text = Array.from({ length: 12 }, () => pick(["", "\t"]) + word()).join(ending) + pick([ending, ending, ""]);
  const held = [text];
  const recorded: string[] = [];
  const someWord = () => pick(text.match(/w\d+x/g) ?? []);
  const change = (next: string) => held.push((text = next));
  const session = new ClaudeSession({ id: uuid(`seed ${seed}`), cwd: path.dirname(file) }).prompt("Work");
  const run = (command: string) => session.call("Bash", { command });

  function edit(withOriginal: boolean) {
    const [from, to] = [someWord(), pick([word(), `${word()}\n\t${word()}`, `$& ${word()}`])];
    editOf(session, file, text, [from, to], withOriginal);
    if (withOriginal) recorded.push(text);
    change(text.replace(from, () => to.replace("\n", ending)));
    if (withOriginal) recorded.push(text);
  }
  // No line moves, so no hunk gives it away.
  const changeUnseen = () => change(text.replace(someWord(), word()));
  const actions = [
    () => edit(true),
    () => edit(false),
    () => edit(false),
    () => edit(false),
    () => readWhole(session, file, text) && recorded.push(text),
    () => session.edit(file, someWord(), word(), { error: pick([REJECTION, "Modified since read"]) }),
    () => session.edit(file, someWord(), word(), { answered: false }) && below(2) && changeUnseen(),
    () => session.prompt("Go on") && below(2) && changeUnseen(),
    () => run("npm run format") && below(2) && changeUnseen(),
    () => run(`git checkout -- ${path.basename(file)}`) && change(pick(held)),
    () => run("git status | head"),
  ];
  for (let step = 0; step < STEPS; step++) pick(actions)();
  // Only a file can tell that the agent dropped carriage returns.
  if (ending === "\r\n" || below(2)) put(file, text);
  return { file, session, held, recorded };
}

describe("the versions of a file that many hands changed", () => {
  const { open } = useServices();

  it("are all texts that it held, include all that are recorded, and keep their names as the transcript grows", async () => {
    const home = scratch();
    const plays = Array.from({ length: SEEDS }, (_, seed) => play(seed, home));
    const named = new Map<string, string>();
    let rebuilt = 0;
    for (const share of [0.5, 1]) {
      for (const { session } of plays) {
        const lines = session.text.split(/(?<=\n)/);
        put(session.fileIn(home), lines.slice(0, Math.ceil(lines.length * share)).join(""));
      }
      const service = await open(home);
      for (const { file, held, recorded } of plays) {
        const { versions } = await service.recoveredVersions(file);
        const texts: string[] = [];
        for (const { version } of versions) {
          const text = await service.recoveredText(file, version);
          assert.ok(held.includes(text), `${file} never held ${JSON.stringify(text)}`);
          assert.notEqual(text, texts.at(-1));
          assert.equal(named.get(text) ?? version, version);
          named.set(text, version);
          texts.push(text);
        }
        if (share < 1) continue;
        for (const text of recorded) assert.ok(texts.includes(text), `${file} lacks ${JSON.stringify(text)}`);
        rebuilt += texts.filter((text) => !recorded.includes(text)).length;
      }
    }
    assert.ok(rebuilt > SEEDS, `Only ${rebuilt} versions came from edits with no original.`);
  });
});
