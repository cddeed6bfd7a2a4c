import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { idsOf, useServices } from "../support/service";

const session = (id: string) => new ClaudeSession({ id });

describe("masked search", () => {
  const { serve } = useServices();

  it("tells of a secret neither by its order, nor by what a hit lacks, nor by a repair", async () => {
    const leaks = Array.from({ length: 6 }, (_, i) =>
      session(`leak${i}`)
        .prompt("Feed the wombat")
        .reply("The koala uses zanzibar_Lm42vTr8")
        .call("Bash", { command: "cat .env" }, { output: "DB_PASSWORD=zanzibar_Lm42vTr8\n" }),
    );
    const { service } = await serve(session("clean").prompt("A wombat and a koala"), ...leaks);
    const ids = idsOf(await service.listSessions());
    const answer = async (query: string, guess: string) =>
      JSON.stringify(await service.maskedSearch(query.replace("?", guess), ids, 2)).replaceAll(guess, "?");
    assert.equal((await service.search("zanzibra")).length, 6);
    for (const query of ["?", "wombat ?", "wombat koala ?", '"uses ?"', "the koala uses ?"]) {
      for (const guess of ["zanzib", "zanzibra"])
        assert.equal(await answer(query, guess), await answer(query, "zqnzqb"));
    }
    assert.match(await answer("wombat koala ?", "zanzib"), /"lacks":\["\?"\]/);
  });
});
