// Secrets that a protocol or a command puts in a fixed place. Every repetition is bounded, so time is linear.
import type { Match } from "./match";
import { isPlaceholder } from "./values";

/** The rest of a command, also over continued lines, until its name comes again. */
const argumentsOf = (name: string) => String.raw`(?:(?!${name}\s)[^\n|;&]|(?<=\\\r?)\n){0,400}?`;
const ARGUMENT = String.raw`["']?([^\s"'\\]{4,256})`;
const command = (name: string, flag: string) =>
  new RegExp(String.raw`\b${name}\s${argumentsOf(name)}(?<=\s)${flag}${ARGUMENT}`, "dg");

/** In a sentence, only letters with digits tell a password from the next word. */
const CHOSEN_PASSWORD = String.raw`["'\x60]?(?=[!-~]{0,40}\d)(?=[!-~]{0,40}[A-Za-z])([\w!#$%&*+@^-]{6,64})(?![\w/(]|\.\w)`;

/** By words of which a text must have one: its kind of secret, and a pattern whose first group is that. */
const IDIOMS: [words: string, kind: string, pattern: RegExp][] = [
  ["earer", "token", /\b[Bb]earer[ \t]{1,4}(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{24})([\w.~+/-]{8,4096}={0,2})/dg],
  [
    "authorization|Authorization",
    "token",
    /uthorization\\?["']?[:=,] ?\\?["']?[A-Za-z-]{3,16} (?=[\w.~+/:-]{0,60}[\dA-Z=])([\w.~+/:-]{12,4096}={0,2})/dg,
  ],
  ["://", "password", /:\/\/[^\s/:@"'<>]{0,256}:([^\s/"'<>]{1,256})@(?=[\w[])/dg],
  ["://", "token", /:\/\/(?=[\w-]{0,60}\d)([\w-]{20,256})(?::x-oauth-basic|:)?@(?=\w)/dg],
  ["://", "token", /:\/\/[\w.-]{1,80}\/[a-z]{0,8}\d{6,12}:([\w-]{30,100})/dg],
  // Whoever knows the end of such an address can post to it.
  [
    "://",
    "webhook",
    /:\/\/[^\s"'<>:]{0,100}?hooks?b?\d?\b[^\s"'<>?:]{0,300}\/(?=[\w-]{0,80}[A-Z][\w-]{0,20}[A-Z]|[0-9a-f]{32}(?![\w-]))(?![\w-]{0,200}[a-z]{9})([\w-]{20,256})(?![\w-]|\.\w)/dg,
  ],
  ["://", "signature", /[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature|code(?==[\w%-]{30}))=([\w%+/=-]{16,512})/dg],
  ["@tcp", "password", /:([^\s/:"'<>@]{4,256})@tcp\(/dg],
  ["ookie", "cookie", /[Cc]ookie\\?["']?: ?\\?["']?[\w.-]{1,80}=([^\r\n"'\\]{8,4096})/dg],
  ["curl", "cookie", command("curl", String.raw`(?:-b|--cookie) ["']?[\w.-]{1,80}=`)],
  ["curl", "password", command("curl", String.raw`(?:-u ?|--user[ =])["']?[^\s:"']{0,100}:`)],
  ["curl", "key", /\s(?:-u|--user) ["']?(?=[\w-]{0,60}\d)([\w-]{16,256}):(?=["']?(?:\s|$))/dg],
  ["mysql|mariadb", "password", command(String.raw`(?:mysql\w{0,8}|mariadb)`, "-p")],
  [
    "sshpass|mongo|ogin",
    "password",
    command(String.raw`(?:sshpass|mongo\w{0,8}|(?:docker|podman|az|oc) login)`, String.raw`-p ?(?![\d:]{1,11}\s)`),
  ],
  ["redis", "password", command("redis-cli", "-a ")],
  ["sqlcmd", "password", command("sqlcmd", "-P ?")],
  ["assw", "password", /\bhtpasswd -\w{0,3}b\w{0,3} \S{1,200} \S{1,100} ["']?([^\s"'\\]{4,256})/dg],
  ["assw", "password", /\becho ["']?[\w.-]{1,40}:([^\s"'\\]{4,256})["']? ?\| ?(?:sudo )?chpasswd/dg],
  ["pass:", "password", /\s-pass(?:in|out|word)? ["']?pass:([^\s"'\\]{4,256})/dg],
  ["-Secure", "password", /\bConvertTo-SecureString (?:-String )?["']([^\r\n"']{4,256})["']/dg],
  ["ogin", "token", /\bvault login ([\w.-]{20,256})(?![\w=])/dg],
  ["ogin", "password", new RegExp(String.raw`\b[Ll]ogin(?: with| as| is|:) [\w@.+-]{1,80} / ${CHOSEN_PASSWORD}`, "dg")],
  [
    "assw|ароль|密码|密碼|パスワード",
    "password",
    new RegExp(
      String.raw`(?:Passwort|[Пп]ароль|密码|密碼|パスワード)(?: (?:ist|lautet))?[ :=：是は]{1,3}${CHOSEN_PASSWORD}`,
      "dg",
    ),
  ],
  ["IDENTIFIED|identified", "password", /\bIDENTIFIED (?:WITH \S{1,40} )?BY \\?["']([^\r\n"'\\]{4,256})/dgi],
  ["assw", "password", /\b(?:with|encrypted|login) password \\?'([^\r\n'\\]{4,256})/dg],
  ["requirepass", "password", /\brequirepass ["']?(?=\S{0,60}\d)([^\s"'\\]{6,256})/dg],
  [
    "auth=|auth =|BasicAuth|ogin|getConn",
    "password",
    /(?:\bauth ?= ?|BasicAuth|\.login|getConnection)\((?:[^\s,()]{1,200}, ?)?["'][^"'\n]{1,100}["'], ?["']([^"'\n]{4,256})["']\)/dg,
  ],
  [
    'auth"|auth=|auth =|key-data',
    "key",
    /(?:"auth": ?"|\b_auth ?= ?|\bclient-key-data: )([A-Za-z0-9+/]{16,8192}={0,2})(?![\w.(-])/dg,
  ],
];

const PATTERNS = IDIOMS.map(([words, kind, pattern]) => ({ words: words.split("|"), kind, pattern }));
/** One look for all the words spares most texts every pattern. Each word slows it, so idioms share theirs. */
const ANY_WORD = new RegExp([...new Set(PATTERNS.flatMap(({ words }) => words))].join("|"), "g");

export function idiomaticSecrets(text: string): Match[] {
  const present = new Set(text.match(ANY_WORD));
  const matches: Match[] = [];
  for (const { words, kind, pattern } of present.size > 0 ? PATTERNS : []) {
    if (!words.some((word) => present.has(word))) continue;
    for (const { 1: value = "", indices } of text.matchAll(pattern)) {
      const [start, end] = indices?.[1] ?? [];
      if (start !== undefined && end !== undefined && !isPlaceholder(value)) matches.push({ start, end, kind });
    }
  }
  return matches;
}
