import { messageOf } from "../model/errors.ts";

const DELIMITED = /^\/(.*)\/([a-zA-Z]*)$/s;
const JAVASCRIPT_FLAGS = /^[dgimsuvy]*$/;
const PCRE_FLAGS = /^[gimsuxnADJSUX]+$/;
// The last branch consumes other escapes, so that `\\A` (a backslash, then A) is not taken for `\A`.
const PCRE_ONLY = /(\\[AzZhHRKQEGXeaN]|\\x\{|\[:\^?[a-z]+:\](?=[^[]*\])|\(\?P|\(\?[a-zA-Z]+\))|(\\[pPu]\{)|\\./gs;
const CACHE_LIMIT = 1000;

const cache = new Map<string, RegExp>();

/** Compiles a JavaScript pattern, bare or as `/body/flags`. Throws an error that names what is wrong with it. */
export function compilePattern(pattern: string, addedFlags = ""): RegExp {
  const key = `${addedFlags}/${pattern}`;
  let compiled = cache.get(key);
  if (compiled === undefined) {
    compiled = compile(pattern, addedFlags);
    if (cache.size === CACHE_LIMIT) cache.clear();
    cache.set(key, compiled);
  }
  return compiled;
}

function compile(pattern: string, addedFlags: string): RegExp {
  const [body, flags] = splitFlags(pattern);
  if (body === "") throw new Error("the pattern is empty");
  for (const [, pcre, property] of body.matchAll(PCRE_ONLY)) {
    if (pcre !== undefined) throw new Error(`${pcre} is PCRE syntax, which JavaScript would misread`);
    if (property !== undefined && !/[uv]/.test(flags)) throw new Error(`${property}…} needs the flag u: /pattern/u`);
  }
  try {
    return new RegExp(body, [...new Set(flags + addedFlags)].join(""));
  } catch (error) {
    throw new Error(`the pattern does not compile: ${messageOf(error).replace(/^.*: /s, "")}`);
  }
}

function splitFlags(pattern: string): [body: string, flags: string] {
  const [, body, flags = ""] = DELIMITED.exec(pattern) ?? [];
  if (body === undefined) return [pattern, ""];
  if (JAVASCRIPT_FLAGS.test(flags)) return [body, flags];
  if (PCRE_FLAGS.test(flags)) throw new Error(`the flags "${flags}" are PCRE's; JavaScript has i, m, s, u and v`);
  // Letters that are no flags: a bare pattern such as /api/orders.
  return [pattern, ""];
}
