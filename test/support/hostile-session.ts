import { ClaudeSession } from "./claude";
import { SECRETS } from "./secrets";

const MARKUP = [
  "<script>document.title = 'ran'</script>",
  "<img src='https://example.com/a.png' onerror=\"document.title = 'ran'\">",
  "![remote](https://example.com/b.png) [run](javascript:alert(1)) [do](command:workbench.action.quit)",
  "\x1b]0;title\x07\x1b[31mred\x1b[0m \x9b2J half \ud83d pair",
  "</pre></details></title><style>body { display: none }",
].join("\n\n");

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Markup in every sort of text, and four secrets: in the title, a path, a diff, a command and its output. */
export const sessionWithEverything = () =>
  new ClaudeSession()
    .prompt([
      { type: "text", text: `Deploy </title><b> with ${SECRETS.github}\n\n${MARKUP}` },
      { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } },
    ])
    .assistant([{ type: "thinking", thinking: MARKUP }])
    .reply(`I will **check** it.\n\n${MARKUP}`)
    .read(`${SECRETS.npm}/<i>.txt`, MARKUP)
    .edit("src/pay.js", "const key = '';", `const key = '${SECRETS.stripe}';\n${MARKUP}`)
    .call("Bash", { command: "cat .env" }, { output: `DB_PASSWORD=${SECRETS.password}\nfolded output` })
    .call("Bash", { command: `echo ${MARKUP}` }, { error: MARKUP })
    .reply("All done.");
