import { familyRecipe, PLATFORM, VERSION_1 } from "../opencode-family";
import type { Recipe } from "../recipe";

const PACKAGE = `@kilocode/cli-${PLATFORM}`;

export const recipe: Recipe = {
  ...familyRecipe("kilo"),
  package: PACKAGE,
  program: `${PACKAGE}/bin/kilo`,
  ...VERSION_1,
};
