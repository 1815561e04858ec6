// Describes a class for `--node`: its methods, its options, its results and its errors.

import { describe } from "./protocol.mjs";

import { createRequire } from "node:module";

/**
 * @typedef {{ name: string, is_optional: boolean, [fact: string]: unknown }} Param
 * @typedef {{ name: string, is_callable: boolean, params: Param[] | null }} Member
 */

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/u;
const sourceText = (/** @type {Function} */ target) => Function.prototype.toString.call(target);

/** The text up to the bracket that closes it, split at its own commas. @param {string} text */
function listed(text) {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if ("([{".includes(character)) depth += 1;
    if (")]}".includes(character) && (depth -= 1) < 0) break;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** The source of a function or constructor, with no comments, and of a string only a slash. */
function sourceOf(/** @type {Function} */ target) {
  const noise = /\/\*.*?\*\/|\/\/[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/gs;
  const source = sourceText(target).replace(noise, (text) =>
    /^["'].*\//.test(text) ? '"/"' : " ",
  );
  if (!/^class\b/.test(source)) return source;
  return /(?<![.\w])constructor\s*\(.*/s.exec(source)?.[0];
}

/** Null if the source hides them. @param {Function} target @returns {Param[] | null} */
function paramsOf(target) {
  const source = sourceOf(target);
  if (source === undefined) {
    const parent = Object.getPrototypeOf(target);
    return parent === Function.prototype ? [] : paramsOf(parent);
  }
  const alone = new RegExp(`^(?:async\\s+)?(${WORD.source})\\s*=>`, "u").exec(source)?.[1];
  const parts = alone ? [alone] : listed(source.slice(source.indexOf("(") + 1));
  const isHidden = parts.length === 0 && /\[native code\]|\barguments\b/.test(source);
  if (isHidden || parts[0]?.startsWith("...")) return null;
  return parts.map((part) => {
    const name = part.startsWith("{") ? "options" : (WORD.exec(part)?.[0] ?? "");
    // Compilers write a default as a comparison with `void 0`.
    const isOptional = part.includes("=") || source.includes(`${name} === void 0`);
    return {
      name,
      is_optional: isOptional,
      has_default: isOptional && !/=\s*(null|undefined|false)$/.test(part),
      default_is_a_path: !part.startsWith("{") && part.includes('"/"'),
    };
  });
}

/** What an object has and inherits. Getters are not run. @param {any} owner @returns {Member[]} */
export function members(owner) {
  const found = new Map();
  const roots = [null, Object.prototype, Function.prototype];
  for (let at = owner; !roots.includes(at); at = Object.getPrototypeOf(at)) {
    if (ArrayBuffer.isView(at) || Array.isArray(at)) continue;
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      if (found.has(name) || name === "constructor" || name.startsWith("_")) continue;
      const isCallable = typeof value === "function";
      found.set(name, {
        name,
        is_callable: isCallable,
        params: isCallable ? paramsOf(value) : null,
      });
    }
  }
  return [...found.values()];
}

/** The constructor, and the static methods. @param {Function} Class @returns {Member[]} */
export function makers(Class) {
  const statics = members(Class).filter((member) => member.is_callable);
  return [{ name: "", is_callable: true, params: paramsOf(Class) }, ...statics];
}

/**
 * The fields that `call` reads from the object that it is given, and whether it copies the object.
 * It may stop at a field that is missing, so it is called again with a number in each.
 * @param {(options: object) => unknown} call
 */
function fieldsReadBy(call) {
  /** @type {Set<string>} */
  const fields = new Set([""]);
  let isCopied = false;
  /** @type {(target: any, field: string | symbol) => unknown} */
  const get = (target, field) => {
    if (field === Symbol.toPrimitive || field === Symbol.iterator)
      throw new Error("it wants no options");
    if (typeof field === "string" && /^\D/.test(field) && !(field in {})) fields.add(field);
    return target[field];
  };
  /** @type {ProxyHandler<object>} */
  const spy = {
    get,
    has: (target, field) => get(target, field) !== undefined,
    getOwnPropertyDescriptor: (target, field) => (
      get(target, field),
      Reflect.getOwnPropertyDescriptor(target, field)
    ),
    ownKeys: (target) => ((isCopied = true), Reflect.ownKeys(target)),
  };
  for (const field of fields) {
    try {
      Promise.resolve(call(new Proxy(field ? { [field]: 16 } : {}, spy))).catch(() => {});
    } catch {
      // What it has read until then is all that matters.
    }
  }
  return { fields: [...fields].slice(1), isCopied };
}

/**
 * The signatures in which a maker takes an object of options last.
 * @param {any} Class @param {string} name
 */
export function withOptions(Class, name) {
  const params = paramsOf(name ? Class[name] : Class);
  const make = (/** @type {unknown[]} */ args) => {
    if (name) return Class[name](...args);
    return Class.prototype ? new Class(...args) : Class(...args);
  };
  // A maker that copies its options reads the copy, so only the source shows which they are.
  const bases = [
    Class,
    Object.getPrototypeOf(Class),
    ...Object.values(Object.getOwnPropertyDescriptors(Class.prototype ?? {})).map(
      ({ value }) => value,
    ),
  ];
  const source = bases
    .filter((base) => typeof base === "function")
    .map(sourceText)
    .join(" ");
  const isTheLanguages = /^(_.*|false|keys|values|entries|length)$/;
  const named = (source.match(new RegExp(WORD, "gu")) ?? []).filter((w) => !isTheLanguages.test(w));
  return [0, 1, 2].flatMap((place) => {
    const { fields, isCopied } = fieldsReadBy((options) =>
      make([...[1024, 0.01].slice(0, place), options]),
    );
    if (fields.length === 0 && !isCopied) return [];
    const first = ["capacity", "rate"]
      .slice(0, place)
      .map((usual, at) => params?.[at] ?? { name: usual, is_guessed: true });
    const field = (/** @type {string} */ name) => ({
      name,
      is_optional: true,
      is_keyword: true,
      is_guessed: !fields.includes(name),
    });
    const options = [...new Set([...fields, ...(isCopied ? named : [])])].map(field);
    return [{ name, is_callable: true, params: [...first, ...options] }];
  });
}

/**
 * What a binding calls this result, and `string` or `object` if it is one.
 * @param {any} result @param {(result: unknown) => boolean} isAFilter
 * @returns {{ word: string, kind: string }}
 */
export function wordsFor(result, isAFilter) {
  if (result === undefined || result === null) return { word: "null", kind: "" };
  if (typeof result === "boolean") return { word: String(result), kind: "" };
  if (typeof result === "number" || typeof result === "bigint") {
    const isSmall = Number(result) === 0 || Number(result) === 1;
    return { word: result < 0 ? "negative" : isSmall ? String(result) : "positive", kind: "" };
  }
  if (typeof result === "string" || typeof result === "symbol") {
    return {
      word:
        String(result)
          .slice(0, 60)
          .replace(/[^\w .:-]/g, "_")
          .trim() || "string",
      kind: "string",
    };
  }
  if (isAFilter(result)) return { word: "filter", kind: "" };
  // A result with several parts is known by its first boolean, or else by its first string.
  const parts = Object.entries(
    Array.isArray(result) ? result.slice(0, 4) : ArrayBuffer.isView(result) ? {} : result,
  );
  const first = (/** @type {string} */ type) =>
    parts.find(([name, value]) => typeof value === type && /^\w+$/.test(name));
  const [name, value] = first("boolean") ?? first("string") ?? [];
  return { word: name ? `[${name}]=${wordsFor(value, isAFilter).word}` : "object", kind: "object" };
}

/** An error's own text may not name its class. @param {any} error */
export function textOf(error) {
  if (!(error instanceof Error)) return describe(`Error: ${error?.message ?? String(error)}`);
  return describe(
    `${error.name === "Error" ? error.constructor.name : error.name}: ${error.message}`,
  );
}

/** Its class, and the words of its message up to the first that may differ next time. */
export function wordForError(/** @type {unknown} */ error, /** @type {string} */ key) {
  const text = key.length > 3 ? textOf(error).split(key)[0] : textOf(error);
  return /^\w+(: [A-Za-z]+\b( [A-Za-z]+\b){0,5})?/.exec(text)?.[0] ?? "Error";
}

// The engine makes its own errors without calling these constructors, and a library calls them.
const madeByCode = new WeakSet();
for (const name of /** @type {const} */ (["RangeError", "TypeError"])) {
  const noted = (/** @type {object} */ error) => (madeByCode.add(error), error);
  const watched = new Proxy(globalThis[name], {
    apply: (target, _, args) => noted(target(...args)),
    construct: (target, args, derived) => noted(Reflect.construct(target, args, derived)),
  });
  Object.assign(globalThis, { [name]: (watched.prototype.constructor = watched) });
}

/** Whether a library's `throw`, `assert` or native code made it. @param {any} error */
export function isDeliberate(error) {
  if (!(error instanceof Error) || madeByCode.has(error)) return true;
  const hasAnAddon = Object.keys(createRequire(import.meta.url).cache).some((file) =>
    file.endsWith(".node"),
  );
  const { code = "", syscall } = /** @type {any} */ (error);
  if (syscall || /^ERR_(OUT_OF|BUFFER|INVALID_ARG|STRING|CRYPTO)/.test(code)) return false;
  if (error instanceof RangeError)
    return hasAnAddon && !/array|call stack|bounds|BigInt|by zero/i.test(error.message);
  return !["TypeError", "ReferenceError", "SyntaxError", "URIError", "RuntimeError"].includes(
    error.name,
  );
}
