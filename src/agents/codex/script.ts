// The `exec` tool takes JavaScript that calls the other tools. It is parsed here, and never run.
import type { AnyNode, Program } from "acorn";
import { ancestor } from "acorn-walk";
import { parsers } from "../reading/parsers";

export interface InnerCall {
  name: string;
  /** The call's input, as far as the script spells it out. */
  input: unknown;
}

/** A call inside anything else, such as a loop, a condition or a function, may not have been made. */
const UNCONDITIONAL = new Set(
  (
    "Program ExpressionStatement VariableDeclaration VariableDeclarator ReturnStatement AwaitExpression CallExpression " +
    "MemberExpression ArrayExpression ObjectExpression Property TemplateLiteral BinaryExpression"
  ).split(" "),
);

function nameOf(node: AnyNode): string | undefined {
  if (node.type === "Identifier") return node.name;
  return node.type === "Literal" ? String(node.value) : undefined;
}

function valueOf(node: AnyNode | null | undefined, constants: ReadonlyMap<string, unknown>): unknown {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type === "Identifier") return constants.get(node.name);
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node?.type === "ArrayExpression") return node.elements.map((element) => valueOf(element, constants));
  if (node?.type !== "ObjectExpression") return undefined;
  const fields = new Map<string | undefined, unknown>();
  for (const field of node.properties) {
    if (field.type !== "Property" || field.computed) return undefined;
    // Null stands for a value that is there but unknown.
    fields.set(nameOf(field.key), valueOf(field.value, constants) ?? null);
  }
  return Object.fromEntries(fields);
}

function callsIn(program: Program): InnerCall[] {
  const calls: InnerCall[] = [];
  const constants = new Map<string, unknown>();
  ancestor(program, {
    VariableDeclaration({ kind, declarations }, _, path) {
      if (kind !== "const" || path.length !== 2) return;
      for (const { id, init } of declarations)
        if (id.type === "Identifier") constants.set(id.name, valueOf(init, constants));
    },
    CallExpression({ callee, arguments: [argument] }, _, path) {
      if (callee.type !== "MemberExpression" || callee.computed || nameOf(callee.object) !== "tools") return;
      if (!path.every(({ type }) => UNCONDITIONAL.has(type))) return;
      calls.push({ name: nameOf(callee.property) ?? "", input: valueOf(argument, constants) });
    },
  });
  return calls;
}

/** The calls that a script makes whenever it runs to its end. One that does not parse makes none. */
export function innerCalls(script: string): InnerCall[] {
  try {
    return callsIn(
      parsers().parseJavaScript(script, {
        ecmaVersion: "latest",
        sourceType: "module",
        allowReturnOutsideFunction: true,
      }),
    );
  } catch {
    return [];
  }
}
