// Secrets that transcripts hold and the preset does not look for. Every repetition is bounded, so time is linear.
import type { Span } from "./preset";

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|[_.;-](?:pass|pwd)|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|license|account|service[_-]?role)[_-]?key|secret_key_base)`;
const ENDS_IN_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, "i");
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}(?:\\?["']\]?|\x60|\*\*)?(?<sign>[ \t]{0,40}(?:: ?(?:string|str) ?=|:=|=>|=|:(?:\*\*(?= ))?)[ \t]{0,40})` +
    String.raw`(?:\\?(?<quote>["'])(?<quoted>[^"'\r\n]{4,4096}?)\\?\k<quote>|\\?["'\x60]?(?<bare>[^\s"'\x60\\,;&<>(){}[\]…]{4,4096})(?<next>[([{<]?))`,
  "dgi",
);

/** A variable, a template, a path, an address, or a word that stands in for a value. */
const NO_VALUE =
  /^(?:[$%<{[(=]|\.{0,2}\/[\w.-]+\/|~\/|\w+:\/\/|(?:your|my)[_ -]|(?:x+|\*+|\.+|true|false|null|none|undefined|string|password|pass|secret|token|redacted)$)|\$\{|\{\{/i;
const MEMBER = /^[a-z_]\w{0,30}(?:[?!]?\.[a-z_]\w{0,40})+!?$/i;

export const looksRandom = (value: string): boolean => value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value);
const isPassword = (name: string) => /pass|pwd/i.test(name);

/** Whether a string that a field of this name holds is a secret. */
export const isNamedSecret = (name: string, value: string): boolean =>
  ENDS_IN_SECRET_NAME.test(name.slice(-40)) &&
  value.length >= 4 &&
  !NO_VALUE.test(value) &&
  !/\s/.test(value) &&
  (isPassword(name) || looksRandom(value) || value.length >= 20);

/** `token = readToken()` is code. `TOKEN=abc` in capitals is an environment's line, whose value needs no digits. */
function assigned(match: RegExpExecArray): Span | undefined {
  const { sign = "", quoted, bare = "", next } = match.groups ?? {};
  const name = match[0].slice(0, match[0].indexOf(sign)).replace(/[\\"'\]`*]{1,3}$/, "");
  const value = quoted ?? bare;
  if (NO_VALUE.test(value) || next || MEMBER.test(bare)) return undefined;
  const isCapitals = name === name.toUpperCase() && !/^\d{1,5}$/.test(value);
  // After a colon, as in a Compose file, only a password: `TOKEN: description` is common in prose.
  const isEnvironment = isCapitals && (sign === "=" || (sign === ": " && isPassword(name) && !/pass|pwd/i.test(value)));
  const isSecret = quoted
    ? isNamedSecret(name, quoted)
    : looksRandom(bare) || (sign === "=" && isPassword(name) && !/pass|pwd/i.test(bare));
  return isEnvironment || isSecret ? match.indices?.groups?.[quoted ? "quoted" : "bare"] : undefined;
}

/** The first group is the secret. */
const IN_CONTEXT = [
  // An environment's value may have any punctuation, and its name may go on or end in a mere KEY.
  /(?:_KEY|SECRET|TOKEN|PASSWORD|_PASS)(?:_(?!ID=|NAME=|FILE=|PATH=|URL=)[A-Z0-9]{1,20})?=["']?(?=[^\s"'\\]{0,60}\d)([^\s"'`\\…]{8,4096})/dg,
  /\bBearer[ \t]{1,4}(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{24})([\w.~+/-]{8,4096}={0,2})/dgi,
  /\bAuthorization\\?["']?[:=] ?\\?["']?(?:Basic|Token|Bot|ApiKey) ([\w.~+/-]{8,4096}={0,2})/dgi,
  /:\/\/[^\s/:@"'<>]{0,256}:([^\s/"'<>]{1,256})@(?=[\w[])/dg,
  /\b(?:Set-)?Cookie: ?[\w.-]{1,80}=([^\r\n"'\\]{8,4096})/dgi,
  /--(?:password|token|api-key|secret|client-secret)\s["']?(?=\S{0,60}\d)([^\s"'-][^\s"']{5,4096})/dg,
  /\bcurl\b[^\n]{0,200}?\s(?:-u|--user) ["']?[^\s:"']{1,100}:([^\s"']{4,256})/dg,
  /\b(?:mysql\w{0,8}|mariadb)\s[^\n|;&]{0,200}?(?<=\s)-p["']?([^\s"'\\]{4,256})/dg,
  /\b(?:sshpass|docker login\b[^\n|;&]{0,200}?) -p ?["']?([^\s"'\\]{4,256})/dg,
  /\b(?:login \S{1,100}\s{1,20}password|aws_secret_access_key|aws_session_token) (?=\S{0,60}\d)([\w!#%*+/@^~=-]{8,4096})/dg,
  /<(?:password|secret|token|api_?key)>([^\s<]{4,4096})<\//dgi,
  /(?:"auth": ?"|\b_auth ?= ?|\bclient-key-data: )([A-Za-z0-9+/]{16,8192}={0,2})(?![\w.(-])/dg,
  /[?&]key=(?=[\w-]{0,60}\d)([\w-]{20,512})/dg,
  /^(?:export )?[A-Z_]{0,60}PASSWORD=([^\s"'`\\…]{4,4096})$/dgm,
  // A whole line of YAML, perhaps numbered or in a diff.
  /^[ \t\d→|+-]{0,60}[a-z_.-]{0,40}pass(?:word|wd|phrase): (?![\w.]*[Pp]ass|required$|optional$)([a-z][^\s"'`\\…,;()<>[\]{}]{3,256})$/dgm,
  /[?&](?:sig|signature|X-Amz-Signature)=([\w%+/=-]{16,512})/dgi,
];

/** Also tokens that were cut short, or whose length has changed since the preset's rule was written. */
const BY_SHAPE =
  /(?:\b|(?<=\\[nt]))(?:(?<!\w-)eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}(?:\.[\w-]{0,2048})?|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|(?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|whsec_|sk-ant-|sk-proj-|xox[abpr]-|ya29\.|pypi-AgE)[\w-]{16,512}|(?:sk-|hf_|gsk_|xai-)(?=[\w-]{0,40}\d)[\w-]{0,12}[A-Za-z0-9]{20}[\w-]{0,512})/g;

/** With or without its end, and with what tools put before each line: numbers, diff marks, quotes. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,120}?[A-Za-z0-9+/]{40,8192}={0,2}){1,200}(?:(?:(?!-----)[^]){0,120}-{5,6}END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?/g;

export function patternSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(ASSIGNMENT)) {
    const span = assigned(match);
    if (span) spans.push(span);
  }
  for (const pattern of IN_CONTEXT) {
    for (const { 1: value = "", indices } of text.matchAll(pattern)) {
      if (indices?.[1] && !NO_VALUE.test(value)) spans.push(indices[1]);
    }
  }
  for (const pattern of [BY_SHAPE, PRIVATE_KEY]) {
    for (const { 0: value, index } of text.matchAll(pattern)) spans.push([index, index + value.length]);
  }
  return spans;
}
