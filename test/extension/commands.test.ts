import assert from "node:assert/strict";
import manifest from "../../package.json";

const { commands, menus, viewsWelcome } = manifest.contributes;
const declared = commands.map(({ command }) => command).sort();

describe("the extension's commands", () => {
  it("include all that menus and welcome texts name", () => {
    const inMenus = Object.values(menus).flatMap((items) => items.map(({ command }) => command));
    const inWelcomes = viewsWelcome.flatMap(({ contents }) => contents.match(/(?<=command:)backstory\.\w+/g) ?? []);
    assert.deepEqual(
      [...inMenus, ...inWelcomes].filter((command) => command && !declared.includes(command)),
      [],
    );
  });

  it("show in a menu only under a condition", () => {
    assert.deepEqual(
      Object.values(menus)
        .flat()
        .filter(({ when }) => !when),
      [],
    );
  });
});
