// Follows the statements of an inline script that run whatever happens. Nothing is run: what is not plain is unknown.
import type { FileTouch } from "../../../model/events";
import { concatenated, Files, joined, loseTrackOf, type Value } from "./files";
import { type Language, splitAt, statementsOf, type Token } from "./tokens";

// Limits on work: each level of brackets is split anew.
const MOST_NESTING = 8;
const LONGEST_SCRIPT = 2 ** 18;

const LEADING_WORDS = new Set<Token | undefined>(["const", "let", "var", "my", "await", "with"]);
const isName = (token: Token | undefined): token is string => typeof token === "string" && /^[\w$@]+$/.test(token);
/** After one of these, the paths that follow may mean other files, or may not be reached although all went well. */
const STOPS = new Set<Token>(["chdir", "exit", "quit", "SystemExit", "return"]);

class Evaluation {
  readonly files: Files;
  private readonly variables = new Map<string, Value>();

  constructor(language: Language) {
    this.files = new Files(language);
  }

  run(given: Token[]): void {
    const tokens = LEADING_WORDS.has(given[0]) ? given.slice(1) : given;
    const [name, operator] = tokens;
    if (given[0] === "with") {
      for (const item of splitAt(tokens, ",")) {
        const [opened = [], [alias] = []] = splitAt(item, "as");
        this.assign(alias, this.valueOf(opened));
      }
    } else if (isName(name) && operator === "=") this.assign(name, this.valueOf(tokens.slice(2)));
    else if (isName(name) && operator === "+=") {
      this.assign(name, concatenated(this.variables.get(name), this.valueOf(tokens.slice(2))));
    } else if (splitAt(tokens, "=").length > 1) this.skip(tokens);
    else this.valueOf(tokens);
  }

  /** For a statement that may or may not run: whatever it may change is unknown from here on. */
  skip(tokens: readonly Token[]): void {
    const binds = tokens.includes("for") || tokens.includes("as");
    const lastAssignment = tokens.findLastIndex((token) => token === "=" || token === "+=");
    tokens.forEach((token, at) => {
      if (!isName(token)) return;
      const value = this.variables.get(token);
      loseTrackOf(value);
      const next = tokens[at + 1];
      const isTarget = next === "=" || next === "+=" || (next === "," && at < lastAssignment);
      const isBound = binds && (tokens[at - 1] === "as" || tokens[at - 1] === "for" || next === "in" || next === "of");
      // Ruby changes a text in place with `<<` and with a method that ends in `!`.
      const isChanged = next === "<" || tokens.slice(at + 2, at + 4).includes("!");
      if (isTarget || isBound || isChanged) this.variables.delete(token);
    });
  }

  private assign(name: Token | undefined, value: Value): void {
    if (isName(name)) this.variables.set(name, value);
  }

  private valueOf(given: readonly Token[], depth = 0): Value {
    const tokens = given[0] === "await" ? given.slice(1) : given;
    if (depth > MOST_NESTING) return this.unknown(tokens);
    const terms = splitAt(tokens, "+");
    if (terms.length > 1) return terms.map((term) => this.valueOf(term, depth + 1)).reduce(concatenated);
    const steps = splitAt(tokens, "/");
    if (steps.length > 1) return joined(steps.map((step) => this.valueOf(step, depth + 1)));
    return this.chainOf(splitAt(tokens, "."), depth);
  }

  /** A value and the calls on it, such as `Path("a").read_text().replace("b", "c")`. */
  private chainOf(links: readonly Token[][], depth: number): Value {
    let value: Value;
    /** The names so far, while they may be those of modules. */
    let modules: string[] | undefined = [];
    for (const [at, link] of links.entries()) {
      const [head] = link;
      const inner = link.at(-1) === ")" ? link.slice(link.indexOf("(") + 1, -1) : [];
      if (at === 0 && link.every((token) => typeof token === "object")) {
        // Python joins strings that stand side by side.
        value = link.map(({ text, count }): Value => text ?? count).reduce(concatenated, "");
      } else if (at === 0 && head === "(")
        value = link.at(-1) === ")" ? this.valueOf(inner, depth + 1) : this.unknown(link);
      else if (isName(head) && link.length === 1) {
        value = at === 0 ? this.variables.get(head) : value && this.files.callMethod(value, head, [], "r");
        if (value === undefined && modules) {
          modules.push(head);
          continue;
        }
      } else if (isName(head) && link[1] === "(" && link.at(-1) === ")") {
        const { args, mode } = this.argumentsOf(inner, depth);
        if (head === "require") continue;
        if (modules) value = this.files.callFunction([...modules, head].join("."), args, mode);
        else value = this.files.callMethod(value, head, args, mode);
      } else return this.unknown(links.flat());
      modules = undefined;
    }
    return value;
  }

  private argumentsOf(tokens: readonly Token[], depth: number): { args: Value[]; mode: Value } {
    const args: Value[] = [];
    let mode: Value = "r";
    for (const argument of splitAt(tokens, ",").filter(({ length }) => length > 0)) {
      const [name, operator] = argument;
      const value = this.valueOf(operator === "=" ? argument.slice(2) : argument, depth + 1);
      if (operator !== "=" || name === "count") args.push(value);
      else if (name === "mode") mode = value;
      else loseTrackOf(value);
    }
    return { args, mode };
  }

  private unknown(tokens: readonly Token[]): Value {
    this.skip(tokens);
    return undefined;
  }
}

/** The writes that a script makes whenever it runs to its end, to files that it names literally. */
export function writesOfScript(script: string, language: Language): FileTouch[] {
  if (script.length > LONGEST_SCRIPT || !/write|open|append/.test(script)) return [];
  const evaluation = new Evaluation(language);
  for (const { tokens, isConditional } of statementsOf(script, language)) {
    if (tokens.includes("chdir") || (!isConditional && tokens.some((token) => STOPS.has(token)))) break;
    if (isConditional) evaluation.skip(tokens);
    else evaluation.run(tokens);
  }
  return evaluation.files.touches;
}
