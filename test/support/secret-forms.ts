import { createHash } from "node:crypto";
import { maskSecrets } from "../../src/report/secrets/mask-secrets";

/** Letters and digits that are the same for the same seed. */
export const madeUp = (seed: string | number, length = 32) =>
  createHash("sha512")
    .update(String(seed))
    .digest("base64")
    .replace(/[^a-z\d]/gi, "")
    .slice(0, length - 3) + "7q4";
const hex = (seed: string | number, length = 32) =>
  createHash("sha512").update(String(seed)).digest("hex").slice(0, length);

/** How people paste secrets. § is a made-up key, ¶ one in hex digits, and ¤ a password that a person chose. */
export const SECRET_FORMS = String.raw`
Here is my API key: §
my api key is ¶, can you set it up?
The token for the staging cluster is §.
use this key §
here's the key:⏎⏎§
the password is ¤
log in as admin with password ¤ and look
I changed the password to "¤"
API key: “§”
| API_KEY | § |
AWS Secret Access Key [None]: §
aws configure set aws_secret_access_key §
WEATHER_API_KEY=¶
export STRIPE_SECRET_KEY="§"
SECRET_KEY_BASE=¶
PGPASSWORD=¤ psql -h db
set -x GITHUB_TOKEN §
$env:API_TOKEN = "§"
TOKEN="§" ./deploy.sh
API_KEY ?= §
echo ＄{API_KEY:-§}
env:⏎  - name: DB_PASSWORD⏎    value: "¤"
env:⏎  - name: MAPS_KEY⏎    value: ¶
    12→  - name: DB_PASSWORD⏎    13→    value: ¤
{"name": "API_TOKEN", "value": "§"}
{"Key": "client_secret", "Value": "§"}
<add key="ApiKey" value="¶" />
<password>¤</password>
variable "db_password" {⏎  default = "¤"⏎}
environment:⏎  OPENWEATHER_KEY: ¶
environment:⏎  - MYSQL_ROOT_PASSWORD=¤
spring.datasource.password=¤
password = ¤
client_secret: '§'
"apiKey": "¶"
{\"access_token\":\"§\"}
:api_key => '§'
'password' => '¤',
const apiKey: string = "§";
const apiToken string = "§"
private static final String API_KEY = "¶";
client = OpenAI(api_key="§")
#define API_KEY "§"
define('DB_PASSWORD', '¤');
os.getenv("API_KEY", "¶")
os.environ.get('DB_PASSWORD', '¤')
os.getenv("TOKEN") or "§"
config("SECRET_KEY", default="§")
ENV.fetch("API_TOKEN", "§")
process.env.JWT_SECRET || "§"
process.env.JWT_SECRET || 'keyboard-cat-2024'∎keyboard-cat-2024
process.env["API_KEY"] ?? '¶'
System.getenv("API_KEY") ?: "§"
env::var("API_KEY").unwrap_or("§".into())
req.Header.Set("X-Api-Key", "¶")
requests.get(url, auth=("admin", "¤"))
curl -H "Authorization: Bearer §" host
curl -H 'authorization: token ¶' host
Authorization: SSWS §
curl -H "Ocp-Apim-Subscription-Key: ¶" host
curl -H "x-api-key: §" host
curl -H "PRIVATE-TOKEN: §" host
X-Auth-Key: ¶
Cookie: session=§; theme=dark
curl -b "sid=§" host
curl https://api.example.com \⏎  -u admin:¤
curl -u §: https://api.example.com
https://example.com/data?appid=1&apikey=¶&units=si
https://example.com/?key=§
https://store.example/blob?sv=2020&sig=§%3D
postgres://app:¤@db.internal/shop
https://§@github.com/acme/shop.git
https://¶@o1.ingest.example.io/42
app:¤@tcp(db:3306)/shop
Server=db;User Id=sa;Password=¤;
AccountName=shop;AccountKey=§§==;EndpointSuffix=core
https://discord.com/api/webhooks/1083734863367195615/§
https://hooks.slack.com/services/T0123ABCD/B0123ABCD/§
https://api.telegram.org/bot123456789:§/sendMessage
CREATE USER app WITH PASSWORD '¤';
alter role app with password '¤';
CREATE USER 'app'@'%' IDENTIFIED BY '¤';
ENV API_TOKEN §
ENV DB_PASSWORD ¤
ARG NPM_TOKEN=§
docker run -e "API_KEY=¶" shop
deploy --api-key § --region eu
deploy --token=¶
wget --password '¤' host
kubectl create secret generic db --from-literal=password=¤
mysql -u root -p¤ shop
redis-cli -h cache -a ¤ ping
mongosh -u app -p ¤
//registry.example.com/:_authToken=§
machine example.com login dev password ¤
sk-or-v1-¶¶
whsec_§
AIzaSy§A
it fails with §
the password for the staging database is ¤
A temporary password is generated for root@localhost: ¤
login with admin / ¤ on staging
Das Passwort lautet ¤
数据库密码是¤
the password is nJfoCRCClfCONB, user is admin∎nJfoCRCClfCONB
the key for the weather thing: njtpyvwtpcOaLT7ERd50UrJgrfeMpvjt∎njtpyvwtpcOaLT7ERd50UrJgrfeMpvjt
the secret for staging is §/§+a=
Access key ID,Secret access key⏎deploy,§/§
keytool -list -keystore release.jks -storepass ¤
openssl pkcs12 -in shop.p12 -passin pass:¤
vault login hvs.§
echo 'root:¤' | chpasswd
ConvertTo-SecureString "¤" -AsPlainText -Force
variable "db_password" {⏎  type = string⏎  sensitive = true⏎  default = "¤"⏎}
psk="¤"
settings.put(Settings.PASSWORD, "¤");
DriverManager.getConnection(url, "app", "¤");
config.setPassword("¤");
Client.builder().apiKey("§").build()
JWT_SECRET="shop-jwt-secret-prod"∎shop-jwt-secret-prod
ADMIN_PASSWORD=AdminPassword1∎AdminPassword1
`
  .trim()
  .split("\n");

/** The text of a form, and its secret. After ∎ stands the secret of a form that has another. */
function textOfForm(form: string, seed: number): { text: string; secret: string } {
  const values = { "§": madeUp(seed), "¶": hex(seed), "¤": ["Tr0ub4dor-3", "Summer2024!", "hunter2hunter"][seed % 3] };
  const filled = form
    .replace(/[§¶¤]/g, (sign) => values[sign])
    .replaceAll("⏎", "\n")
    .replaceAll("＄", "$");
  const [text, secret = values[/[§¶¤]/.exec(form)[0]]] = filled.split("∎");
  return { text, secret };
}

/** The masked text, if a part of the secret shows in it. */
export function shownOf(form: string, seed: number): string | undefined {
  const { text, secret } = textOfForm(form, seed);
  const { value } = maskSecrets(text);
  return [secret.slice(0, 6), secret.slice(-6)].some((part) => value.includes(part)) ? value : undefined;
}

const UUID = "3f2a91c4-7b1e-4c55-9d0a-5e6f7a8b9c0d";

export const ORDINARY_TEXTS = [
  `Commit ${hex(1, 40)} rotates the key`,
  `The token refresh was fixed in ${hex(2, 40)}.`,
  `fix the auth token: ${hex(2, 7)}`,
  `session ${UUID}, "key": "${UUID}", Idempotency-Key: ${UUID}`,
  `image: shop@sha256:${hex(3, 64)}`,
  `"integrity": "sha512-${madeUp(4, 60)}+${madeUp(5, 25)}=="`,
  `example.com/lib v1.2.3 h1:${madeUp(6, 43)}=`,
  `checksum = "${hex(7, 64)}"`,
  `cacheKey = "${hex(8)}"; cache_key: ${hex(9)}`,
  `key: linux-x64-${hex(10, 64)}`,
  `tool_use_id: toolu_01${madeUp(11, 22)}, toolu_vrtx_01${madeUp(12, 22)}, call_${madeUp(13, 24)}`,
  `https://docs.example.com/document/d/${madeUp(14, 44)}/edit`,
  `nextPageToken: "${madeUp(15)}"`,
  `ssh-ed25519 AAAAC3${madeUp(16, 62)} dev@laptop`,
  "API_KEY=YOUR_API_KEY_HERE",
  'api_key = "<your key>"; token = "test-token-123"; password: "changeme"',
  "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
  'password: "Enter your password"',
  "resolveSubscriptionKeyFromEnvironment(key, sha256Hash)",
  'required = ["PASSWORD", "USERNAME"]; fields = ["password", "email"]',
  "The password is incorrect, and the token is expired.",
  "TOKEN_FILE=/run/secrets/token2; PASSWORD_MIN_LENGTH=12; MAX_TOKENS=40960",
  "--- PASS: TestParse_UTF8/case_12 (0.00s)",
  "secretName: shop-tls\nsecretKeyRef:\n  name: db\n  key: password",
  "token = readToken2\nconst password = form.password2;",
  "uses: actions/create-github-app-token@v1",
  "docker run -p 8080:80 mongo; mongosh --port 27017",
  "PRIMARY KEY (id), FOREIGN KEY (user_id)",
  "pass --password to log in, or set the --token flag",
  "https://github.com/acme/shop/blob/main/hooks/TestUserPromptSubmitHook_ReturnsEarly.go",
  "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-Pn4lT6",
  `PublicKeyToken=${hex(17, 16)}, tokenAddress = "0x${hex(18, 40)}"`,
  'TOKEN_KEY = "auth_token_v2"; KEY_ALGORITHM = "PBKDF2WithHmacSHA256"',
  'RESET_PASSWORD = "auth/RESET_PASSWORD"; PASSWORD_TOO_WEAK = "passwordTooWeak"',
  "isInvalidPassword(): boolean;\nUSERNAME_PASSWORD: 0x02,",
  "password: BinaryLike,\n  options?: CipherChaCha20Poly1305Options,",
  "{account:d,idToken:e.id_token,id_token:e.idToken}",
  "Buffer.from(password, 'utf16le'); strings for `password` or `salt`",
  'getpass("Password 2: "); getToken("https://example.com/v2"); getSecret("shop-db-2")',
  "The password for the database is stored in the vault.",
  "M480-280t56.5-23.5ZM360-640h240v-80q0-50-35-85t-85-35q-50 0-85 35",
];

/** Each is repeated to make a line on which a careless pattern would take the square of its length. */
export const HOSTILE_LINES = {
  letters: "a",
  "random letters and digits": madeUp(1, 61),
  "names with no value": 'password="key:token ',
  "addresses with no end": "a://b:hooks/",
  "sentences with no end": "password for a b login as 密码 ",
  "declarations with no end": 'password" { type ',
  commands: "curl mysql -x ",
  "keys with no end": "-----BEGIN PRIVATE KEY----- a1b2c3d4e5f6g7h8i9 ",
  "beginnings of a known key": "q7Zx3Lm9",
};
