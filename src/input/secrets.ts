import { isMapping } from "../model/json.ts";

const HIDDEN = "[hidden]";
const SECRET_KEY =
  /(?:api[-_]?key|secret[-_]?key|client[-_]?secret|(?:access|auth|api|bearer)[-_]?token|authorization)$/i;
const SECRETS: readonly RegExp[] = [
  /(:\/\/)[^\s/@]{1,500}(?=@)/g,
  /([?&][\w-]{0,30}(?:key|token|secret|signature|sig|password|code)=)[^\s&"']+/gi,
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{16,}/g,
  /((?:api[-_]?key|authorization)["']?\s{0,3}[:=]\s{0,3}["']?(?:Bearer |Basic )?)[\w.~+/=-]{8,}/gi,
  /()\b(?:sk-|gsk_|hf_|AIza)[\w*-]{16,}/g,
];

/** Text from a provider or a configuration, such as an error or a URL, less the credentials that it may repeat. */
export function withoutSecrets(text: string): string {
  return SECRETS.reduce((clean, secret) => clean.replace(secret, `$1${HIDDEN}`), text).toWellFormed();
}

/** A value from a configuration, less what it holds under names such as `apiKey`. */
export function withoutSecretKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutSecretKeys);
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, SECRET_KEY.test(key) ? HIDDEN : withoutSecretKeys(member)]),
  );
}
