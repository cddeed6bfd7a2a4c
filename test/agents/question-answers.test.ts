import assert from "node:assert/strict";
import { questionAnswers } from "../../src/agents/calls/question-answers";

describe("the answers to an agent's questions", () => {
  const options = [{ label: "Up", description: "Favours the shop" }, { label: "Down" }];
  const questions = [
    { id: "way", question: "Which way?", options },
    { id: "name", question: "Its name?" },
  ];
  const answers = (output: string, input: unknown = { questions }) => questionAnswers({ input, output, outcome: "ok" });
  const up = { question: "Which way?", answer: "Up", meaning: "Favours the shop" };

  it("are read from a sentence, with the quotes in them", () => {
    assert.deepEqual(answers('Answered: "Which way?"="Up", "Its name?"="say "net"". You can now continue.'), [
      up,
      { question: "Its name?", answer: 'say "net"' },
    ]);
  });

  it("are read from JSON, without a question that was passed over", () => {
    assert.deepEqual(answers('{"answers":{"way":{"answers":["Up"]}}}'), [up]);
    assert.deepEqual(answers('{"answers":'), []);
  });

  it("are read from a lone question's output, unless the tool answered it", () => {
    assert.deepEqual(answers("User selected: Up", questions[0]), [up]);
    assert.deepEqual(answers("It is called net.", questions[1]), []);
  });

  it("are none for a call that was rejected", () => {
    assert.deepEqual(questionAnswers({ input: questions[0], output: "No", outcome: "rejected" }), []);
  });
});
