// Finds the class that `--node` names, and reads its methods and their parameters.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

/**
 * @typedef {{ name: string, optional: boolean, keyword: boolean }} Param
 * @typedef {{ name: string, callable: boolean, params: Param[] | null }} Member
 */

const require = createRequire(resolve("here.js"));
const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/u;

/** The folder of the package that `specifier` begins with, and the rest of it. */
function packageOf(/** @type {string} */ specifier) {
  const [, name, rest] = /^((?:@[^/]+\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
  const nodePath = (process.env.NODE_PATH ?? "").split(delimiter).filter(Boolean);
  const folders = [...(require.resolve.paths(name) ?? []), ...nodePath].map((at) => join(at, name));
  const folder = folders.find((at) => existsSync(join(at, "package.json")));
  if (!folder || /^[./]/.test(specifier)) return undefined;
  return { folder, rest, manifest: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) };
}

/** The file that an entry of a package's `exports` gives to an `import`. @returns {any} */
function imported(/** @type {any} */ entry) {
  if (typeof entry !== "object" || entry === null) return entry;
  const applies = (/** @type {string} */ key) => /^(node|import|default|\d+)$/.test(key);
  return Object.keys(entry)
    .filter(applies)
    .map((key) => imported(entry[key]))
    .find(Boolean);
}

/** `import` alone would look beside this file, and not in the user's folder or `NODE_PATH`. */
function locate(/** @type {string} */ specifier) {
  try {
    return require.resolve(specifier);
  } catch {
    const { folder = "", rest = "", manifest = {} } = packageOf(specifier) ?? {};
    const file = imported(manifest.exports?.[`.${rest}`] ?? (rest ? null : manifest.exports));
    if (file) return resolve(folder, file);
  }
  try {
    return require.resolve(resolve(specifier));
  } catch {
    throw new Error(`node cannot find ${specifier} from ${process.cwd()} or NODE_PATH`);
  }
}

/** @param {string} specifier @param {string} name */
export async function findClass(specifier, name) {
  const file = locate(specifier);
  const module = await import(existsSync(file) ? pathToFileURL(file).href : file);
  // What CommonJS exports is the default export, and may be the class itself.
  const at = (/** @type {string} */ path) => path.split(".").reduce((o, key) => o?.[key], module);
  const defaults = ["default.default", "default"].filter((path) => at(path)?.name === name);
  const path = [`default.${name}`, name, ...defaults].find((p) => typeof at(p) === "function");
  if (path) {
    const isRequired = file in require.cache;
    const isLocal = !packageOf(specifier) && !/^[./]/.test(specifier) && existsSync(file);
    const origin = {
      specifier: isLocal ? `./${specifier}` : specifier,
      is_required: isRequired,
      path: isRequired ? `.${path}`.replace(/^\.default/, "") : `.${path}`,
      needs_new: Boolean(at(path).prototype),
    };
    return { Class: at(path), origin };
  }
  const exported = Object.entries({ ...module.default, ...module });
  const names = exported.filter(([, value]) => typeof value === "function").map(([key]) => key);
  throw new Error(`${specifier} has no class ${name}. It exports: ${names.join(", ") || "none"}`);
}

/** @param {string} specifier */
export function library(specifier) {
  const { name, version } = packageOf(specifier)?.manifest ?? {};
  return name && version ? `${name} ${version}` : specifier;
}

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

/** The source of a function, or of a class's constructor, with no comments or strings. */
function sourceOf(/** @type {Function} */ target) {
  const noise = /\/\*.*?\*\/|\/\/[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/gs;
  const source = Function.prototype.toString.call(target).replace(noise, " ");
  if (!/^class\b/.test(source)) return source;
  return /(?<![.\w])constructor\s*\(.*/s.exec(source)?.[0];
}

/** The fields that a body reads from an object of options. @param {string} name */
function fieldsOf(name, /** @type {string} */ body) {
  if (!/^_?(o|opts?|options?|config|conf|cfg|params|settings|args?|props)$/i.test(name)) return [];
  const read = body.matchAll(new RegExp(`\\b${name}\\??\\.(${WORD.source})`, "gu"));
  const unpacked = new RegExp(`\\{([^{}]*)\\}\\s*=[^;=]*\\b${name}\\b`).exec(body)?.[1] ?? "";
  return [...new Set([...Array.from(read, ([, field]) => field), ...listed(unpacked)])];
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
  const param = (/** @type {string} */ text, /** @type {boolean} */ keyword) => {
    const name = WORD.exec(text)?.[0] ?? "";
    // Compilers write a default as a comparison with `void 0`.
    const optional = keyword || text.includes("=") || source.includes(`${name} === void 0`);
    return { name, optional, keyword };
  };
  return parts.flatMap((part, index) => {
    const name = WORD.exec(part)?.[0] ?? "";
    const fields = part.startsWith("{") ? listed(part.slice(1)) : fieldsOf(name, source);
    const isOptions = fields.length > 0 && index === parts.length - 1;
    return isOptions ? fields.map((field) => param(field, true)) : [param(part, false)];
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
      const callable = typeof value === "function";
      found.set(name, { name, callable, params: callable ? paramsOf(value) : null });
    }
  }
  return [...found.values()];
}

/** The constructor, and the static methods. @param {Function} Class @returns {Member[]} */
export function makers(Class) {
  const statics = members(Class).filter(({ callable }) => callable);
  return [{ name: "", callable: true, params: paramsOf(Class) }, ...statics];
}
