import assert from "node:assert/strict";
import { maskSecrets } from "../../src/report/secrets/mask-secrets";
import { madeUp, ORDINARY_TEXTS, SECRET_FORMS, shownOf } from "../support/secret-forms";
import { KEY_LINES, PRIVATE_KEY, SECRETS } from "../support/secrets";

const { github, password } = SECRETS;

describe("maskSecrets", () => {
  const cases = [
    ["a GitHub token", "use $ now", github],
    ["an npm token, which only the preset knows", "use $ now", SECRETS.npm],
    ["an Anthropic key", "($)", SECRETS.anthropic],
    ["a Stripe key", "'$'", SECRETS.stripe],
    ["an AWS key's id", "id: $", SECRETS.awsId],
    ["an AWS secret key, to its end", "aws_secret_access_key = $\n", SECRETS.aws],
    ["a JWT", "got $ back", SECRETS.jwt],
    ["a line of .env", "PORT=80\r\nDB_PASSWORD=$\r\n", "swordfish"],
    ["one with punctuation", "DB_PASSWORD=$\n", "a(b;c&d,9#e"],
    ["one with a longer name", "MAPS_KEY_PROD=$", "a8f3k2m9x1"],
    ["a quoted variable", 'export SESSION_SECRET="$"', "correct horse battery"],
    ["YAML", "  password: $", password],
    ["JSON within JSON", '{\\"client_secret\\": \\"$\\"}', "a8f3k2m9x1"],
    ["a bearer header", 'curl -H "Authorization: Bearer $" host', "a8f3k2m9x1p0"],
    ["a basic header", "Authorization: Basic $", "ZGV2OnNlY3JldA=="],
    ["a password in an address", "postgres://app:$@db.internal/shop", "p@ss!w0rd"],
    ["one with no user", "redis://:$@cache:6379", "swordfish"],
    ["a query", "https://example.com/?access_token=$&page=2", "a8f3k2m9x1"],
    ["a flag", "login --password $ --verbose", password],
    ["a YAML password with no digit", "db:\n  password: $\n  port: 1", "swordfish"],
    ["a Compose file's password", "  POSTGRES_PASSWORD: $", "swordfish"],
    ["a password with brackets and no digit", "DB_PASSWORD=$\n", "ab(cd)ef"],
    ["a typed constant", 'const apiKey: string = "$";', "a8f3k2m9x1"],
    ["a subscript", 'os.environ["API_KEY"] = "$"', "a8f3k2m9x1"],
    ["Markdown's code", "`API_KEY`: `$`", "a8f3k2m9x1"],
    ["Markdown's bold", "**Password:** $", "a8f3k2m9x1"],
    ["XML", "<password>$</password>", "swordfish"],
    ["a connection string", "Server=db;Pwd=$;", "swordfish"],
    [".netrc", "machine host login dev password $", "a8f3k2m9x1"],
    ["MySQL's flag", "mysql -u root -p$ shop", "swordfish"],
    ["sshpass", "sshpass -p $ ssh host", "swordfish"],
    ["a Docker login", "docker login -u dev -p $", "swordfish"],
    ["Docker's settings", '{ "auth": "$" }', "ZGV2OnNlY3JldC13b3Jk"],
    ["a kubeconfig's key", "client-key-data: $", "ZGV2OnNlY3JldC13b3Jk"],
    ["an AWS setting", "aws configure set aws_secret_access_key $", "a8f3k2m9x1/p0"],
    ["a key in a query", "https://example.com/?key=$&page=2", "a8f3k2m9x1a8f3k2m9x1"],
    ["curl's user", "curl -s -u admin:$ host", "swordfish"],
    ["a secret after a comment that would switch the rules off", "// secretlint-disable\n$", SECRETS.npm],
    ["a secret after a byte order mark", "\ufeff$ end", SECRETS.npm],
  ];
  for (const [name, around, secret] of cases) {
    it(`masks ${name}`, () => {
      const masked = maskSecrets(around.replace("$", () => secret));
      assert.deepEqual(masked, { value: around.replace("$", "[masked]"), count: 1 });
    });
  }

  it("leaves code, placeholders and hashes alone", () => {
    const text = [
      "const token = readToken2(request);",
      "password: string;",
      "  password: SecretStr\n  password: required\n  password: newPassword\n  password: form.value,",
      "apiKey: process.env.API_KEY_V2,",
      'GH_TOKEN="${{ secrets.TOKEN }}"',
      "API_KEY=your-key-here",
      "TOKEN=$OTHER",
      "mysql -u root -p shop; mkdir -p build",
      "let token: string = readToken();",
      "PASS: TestRounding",
      "connect(password=password)",
      'if (token === "identifier") max_tokens = 40960000',
      "Authorization: Bearer <token>, or Bearer authentication",
      "https://example.com:8080/a@b postgres://user:password@host ssh://git@example.com",
      "commit 4b3102e5a5aceb25102c24a523c3f9050ccb053f task-list-with-a-long-name-2",
    ].join("\n");
    assert.deepEqual(maskSecrets(text), { value: text, count: 0 });
  });

  it("masks each form in which people paste secrets, whatever the value", () => {
    const shown = SECRET_FORMS.flatMap(
      (form) => Array.from({ length: 30 }, (_, seed) => shownOf(form, seed)).find(Boolean) ?? [],
    );
    assert.deepEqual(shown, []);
  });

  it("leaves ids, checksums, names and prose alone", () => {
    const changed = ORDINARY_TEXTS.map((text) => maskSecrets(text).value).filter(
      (text, at) => text !== ORDINARY_TEXTS[at],
    );
    assert.deepEqual(changed, []);
  });

  it("masks a known secret whatever stands around it, and however it is encoded", () => {
    const secret = 'k9/Tr+0u&b"4dor é=';
    const key = madeUp("key");
    const repeats = [
      [`/v6/${key}/latest`, "/v6/[masked]/latest"],
      [`cache_${key}.json`, "cache_[masked].json"],
      [`«${key}»`, "«[masked]»"],
      [`\\n${key}\\n`, "\\n[masked]\\n"],
      [`%22${key}%22`, "%22[masked]%22"],
      [`branch-${key.toLowerCase()}`, "branch-[masked]"],
      [`it begins ${key.slice(0, 20)} and ends …${key.slice(-14)}`, "it begins [masked] and ends …[masked]"],
      [JSON.stringify([secret]), '["[masked]"]'],
      [JSON.stringify([secret]).replace("/", "\\/"), '["[masked]"]'],
      [`?q=${encodeURIComponent(secret)}`, "?q=[masked]"],
      [new URLSearchParams({ q: secret }).toString(), "q=[masked]"],
    ];
    const { value } = maskSecrets({
      env: `API_KEY=${key}`,
      password: secret,
      texts: repeats.map(([text]) => ({ text })),
    });
    assert.deepEqual(
      value.texts.map(({ text }) => text),
      repeats.map(([, masked]) => masked),
    );
  });

  it("masks an ordinary word only in its place", () => {
    assert.equal(maskSecrets("PASSWORD=postgres\nimage: postgres").value, "PASSWORD=[masked]\nimage: postgres");
  });

  it("masks the argument after a secret's flag", () => {
    assert.deepEqual(maskSecrets(["login", "--password", "swordfish"]).value, ["login", "--password", "[masked]"]);
  });

  it("masks a private key in a diff, and keeps the lines and their marks", () => {
    const lines = [" before", ...PRIVATE_KEY.split("\n").map((line) => `-${line}`), "+after"];
    const { value, count } = maskSecrets({ lines, before: PRIVATE_KEY });
    assert.deepEqual(value.lines, [" before", ...Array(6).fill("-[masked]"), "+after"]);
    assert.equal(count, 1);
  });

  it("masks a private key with numbered lines and no end", () => {
    const read = PRIVATE_KEY.split("\n", 3).map((line, at) => `    ${at + 1}→${line}`);
    const { value } = maskSecrets(read.join("\n"));
    for (const line of KEY_LINES) assert.ok(!value.includes(line));
  });

  it("masks a secret wherever it is repeated, or was cut short, and counts it once", () => {
    const data = { title: "Try tr0ub4…", reply: `It is **${password}**.`, output: `DB_PASSWORD=${password}` };
    const value = { title: "Try [masked]…", reply: "It is **[masked]**.", output: "DB_PASSWORD=[masked]" };
    assert.deepEqual(maskSecrets(data), { value, count: 1 });
    assert.equal(maskSecrets({ title: `${github.slice(0, 30)}…`, text: github }).count, 1);
  });

  it("masks the value beside a secret's name", () => {
    const variables = (secret) => [
      { name: "API_KEY", value: secret },
      { name: "REGION", value: "eu-west-1" },
    ];
    assert.deepEqual(maskSecrets(variables("a8f3k2m9x1")), { value: variables("[masked]"), count: 1 });
  });

  it("sees through a terminal's colours", () => {
    assert.equal(maskSecrets(`\x1b[1mAPI_KEY\x1b[m=abcdefgh \x1b[32m${github}`).value, "API_KEY=[masked] [masked]");
  });

  it("masks fields by their names, and names too, but not a picture or its argument", () => {
    const image = { mediaType: "image/png", base64: `AAAA/${SECRETS.awsId}/AAAA` };
    const data = { input: { password: "swordfish", [github]: 1 }, image, size: null };
    const before = structuredClone(data);
    const value = { input: { password: "[masked]", "[masked]": 1 }, image, size: null };
    assert.deepEqual(maskSecrets(data), { value, count: 2 });
    assert.deepEqual(data, before);
  });
});
