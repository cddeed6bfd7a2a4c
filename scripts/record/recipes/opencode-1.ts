import { familyRecipe, PLATFORM, VERSION_1 } from "../opencode-family";
import type { Recipe } from "../recipe";

export const recipe: Recipe = {
  ...familyRecipe("opencode"),
  package: "opencode-ai",
  version: "1",
  program: `opencode-${PLATFORM}/bin/opencode`,
  ...VERSION_1,
};
