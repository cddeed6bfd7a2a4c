/** Made up, and put together here so that no scanner takes this file for a leak. */
const filler = (length: number, seed = "q7Zx3Lm9Rt2Vb8Kd") => seed.repeat(length).slice(0, length);
const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

export const SECRETS = {
  github: `ghp_${filler(36)}`,
  npm: `npm_${filler(36, "h4Jk8Pw1")}`,
  awsId: `AKIA${filler(16, "Q7ZX3LM9")}`,
  aws: filler(40, "u5Nc/e6Ys+g"),
  anthropic: `sk-ant-api03-${filler(93, "b2Fh7")}AA`,
  stripe: `sk_live_${filler(24, "w9Gt4")}`,
  jwt: `${encoded({ alg: "HS256" })}.${encoded({ sub: "1234567890" })}.${filler(43, "n3Dq8")}`,
  password: "tr0ub4dor-and-3",
};

export const KEY_LINES = [`MIIE${filler(60, "a1Bc")}`, filler(64, "d2Ef+"), filler(64, "g3Hi/"), "j4Kl5m=="];
export const PRIVATE_KEY = ["BEGIN", "END"]
  .map((edge) => `-----${edge} RSA PRIVATE KEY-----`)
  .join(`\n${KEY_LINES.join("\n")}\n`);
