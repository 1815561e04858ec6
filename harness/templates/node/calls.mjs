// Makes the calls that a binding lists, for the trials and the audit alike.

import { bytesOf } from "./protocol.mjs";

import { Buffer } from "node:buffer";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";

/**
 * @typedef {{ keyword: string | null, variable?: string, literal?: unknown }} Arg
 * @typedef {Record<string, any>} Values
 */

/**
 * A key in each type, from the form in which the protocol file gives it.
 * @type {Record<string, (key: any) => unknown>}
 */
const KEYS = { text: String, bytes: (key) => key, utf8: (it) => Buffer.from(it), integer: BigInt };
/**
 * How a loader is given what was saved, unless it reads a file.
 * @type {Record<string, (saved: Buffer) => unknown>}
 */
const FORMS = {
  bytes: (saved) => Buffer.from(new Uint8Array(saved).buffer),
  text: String,
  json: (saved) => JSON.parse(String(saved)),
};
const remove = (/** @type {string} */ folder) => rmSync(folder, { recursive: true, force: true });
const unusedFolders = new FinalizationRegistry(remove);
/** @type {any} */
let Class;
/** @type {Values} */
let binding;

/** From here on, calls go to this class. @param {unknown} found @param {Values} given */
export function bind(found, given) {
  [Class, binding] = [found, given];
}

/** One filter, and the binding's calls on it. Their results and errors are the library's own. */
export class Calls {
  /** @type {any} */
  inner;
  /** A filter may keep its file open, so a folder lasts until its op recurs. @type {Values} */
  folders = {};

  /** @param {Values} params */
  constructor(params) {
    const capacity = Math.max(8, params.capacity ?? 0);
    /** @type {Values} */
    this.params = { ...params, log2_capacity: Math.ceil(Math.log2(capacity)), bits: 16 * capacity };
    this.typed = KEYS[params.keys ?? binding.keys];
    seedRandom(params.seed);
  }

  /** @param {string} op */
  newPath(op) {
    if (this.folders[op]) remove(this.folders[op]);
    unusedFolders.register(this, (this.folders[op] = mkdtempSync(resolve("files-"))));
    return join(this.folders[op], "filter");
  }

  /** Arguments with keywords are passed last, in one object. @param {string} op @returns {any} */
  call(op, /** @type {Values} */ values = {}) {
    const { on, name, args } = binding.calls[op];
    const [given, options] = [/** @type {unknown[]} */ ([]), /** @type {Values} */ ({})];
    for (const { keyword, variable, literal } of /** @type {Arg[]} */ (args)) {
      let value = variable === undefined ? literal : (values[variable] ?? this.params[variable]);
      if (variable === "filter") value = this.inner;
      if (variable === "path") value ??= this.newPath(op);
      if (keyword) options[keyword] = value;
      else given.push(value);
    }
    if (given.length < args.length) given.push(options);
    if (on === "builtin") return JSON.stringify(given[0]);
    if (!name) return settled(Class.prototype ? new Class(...given) : Class(...given));
    const owner = on === "class" ? Class : this.inner;
    if (given.length === 0 && name in owner && typeof owner[name] !== "function")
      return owner[name];
    return settled(owner[name](...given));
  }

  /** @param {string} op @param {unknown} key */
  onKey(op, key) {
    return this.call(op, { key: this.typed(key) });
  }

  /** @param {string} op @param {unknown[]} keys */
  onKeys(op, keys) {
    return this.change(op, { keys: keys.map((key) => this.typed(key)) });
  }

  /** Some calls change the filter, and others return a new one. @param {string} op */
  change(op, /** @type {Values} */ values = {}) {
    const result = this.call(op, values);
    const makesOne = ["new", "build", "load"].includes(op) && binding.calls[op].on !== "filter";
    if (makesOne && !result) return false;
    if (makesOne || isAFilter(result)) this.inner = result;
    return result;
  }

  new() {
    return binding.calls.new && this.change("new");
  }

  /** @param {Calls} original */
  copy(original) {
    return (this.inner = original.call("copy"));
  }

  /** The bytes, and whether a loader gets them back in the form that the saver gave. */
  save() {
    if (uses("save", "path")) {
      const path = this.newPath("save");
      this.call("save", { path });
      if (!existsSync(path)) throw new Error("it wrote no file at the path that it was given");
      return { bytes: readFileSync(path), form: () => "path" };
    }
    const saved = this.call("save");
    if (typeof saved === "string") return { bytes: bytesOf(saved), form: () => "text" };
    if (saved instanceof ArrayBuffer || ArrayBuffer.isView(saved)) {
      return {
        bytes: bytesOf(saved),
        form: () => (saved instanceof Uint8Array ? "bytes" : "object"),
      };
    }
    if (!saved || isAFilter(saved))
      throw new Error("what it returned is neither bytes, text nor JSON");
    const text = JSON.stringify(saved);
    const isJson = () =>
      /json/i.test(binding.calls.save.name) || isDeepStrictEqual(JSON.parse(text), saved);
    return { bytes: bytesOf(text), form: () => (isJson() ? "json" : "object") };
  }

  /** @param {Buffer} saved */
  load(saved) {
    const forms = Object.keys(FORMS).filter((form) => uses("load", form));
    const values = Object.fromEntries(forms.map((form) => [form, FORMS[form](saved)]));
    if (binding.calls.load.on === "filter") this.new();
    if (uses("load", "path")) writeFileSync((values.path = this.newPath("load")), saved);
    return this.change("load", values);
  }
}

/** @param {string} op @param {string} variable */
export const uses = (op, variable) =>
  binding.calls[op].args.some((/** @type {Arg} */ arg) => arg.variable === variable);

/** @param {any} result */
export const isAFilter = (result) =>
  typeof result === "object" && Boolean(result?.[binding.calls.has?.name]);

/** @param {unknown} result */
function settled(result) {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new Error("it is asynchronous, which is not supported");
}

/** A library that evicts at random then does the same when a case is run again. */
function seedRandom(seed = 0) {
  Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0;
    let x = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  };
}
