// The adapter behind `--node`. It makes the calls that a binding lists, and guesses nothing.
//
// Its argument is JSON. With a binding in it, this speaks the adapter protocol. With none, it
// describes the class and tries the bindings that it is sent.

import { answer, bytesOf, describe, leave, serve } from "./protocol.mjs";
import { findClass, library, makers, members } from "./reflect.mjs";

import { Buffer } from "node:buffer";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

/**
 * @typedef {{ keyword: string | null, variable?: string, literal?: unknown }} Arg
 * @typedef {{ on: string, name: string, args: Arg[] }} Call
 * @typedef {Record<string, any>} Values
 */

const JOB = JSON.parse(process.argv[2]);
/** @type {Record<string, (key: string) => unknown>} */
const KEYS = { text: String, bytes: (key) => Buffer.from(key), integer: BigInt };
/** Where the variables `bytes`, `text` and the rest come from, for a loader. @type {Values} */
const SAVED = {
  bytes: (/** @type {Buffer} */ saved) => Buffer.from(new Uint8Array(saved).buffer),
  text: String,
  json: (/** @type {Buffer} */ saved) => JSON.parse(String(saved)),
  path: newFile,
};
/** @type {any} */
let Class;
/** @type {any} */
let binding;

/** The filter, as the protocol file wants it. `bind` gives it its optional ops. */
class Bound {
  static hello = JOB.hello;

  /** @param {Values} params */
  constructor(params) {
    seedRandom(params.seed);
    this.params = { ...params, log2_capacity: Math.max(3, Math.ceil(Math.log2(params.capacity))) };
    try {
      this.inner = binding.calls.new && this.call("new");
    } catch (error) {
      // Nothing says which errors mean a size that it cannot take, so none is called a crash.
      throw JOB.binding ? new RangeError(describe(error)) : error;
    }
  }

  /** Arguments with keywords are passed last, in one object. @param {string} op @returns {any} */
  call(op, /** @type {Values} */ values = {}) {
    const { on, name, args } = /** @type {Call} */ (binding.calls[op]);
    const [given, options] = [/** @type {unknown[]} */ ([]), /** @type {Values} */ ({})];
    for (const { keyword, variable, literal } of args) {
      const value = variable === undefined ? literal : this.valueOf(variable, values);
      if (keyword) options[keyword] = value;
      else given.push(value);
    }
    if (args.some(({ keyword }) => keyword)) given.push(options);
    if (on === "builtin") return JSON.stringify(given[0]);
    if (!name) return Class.prototype ? new Class(...given) : Class(...given);
    const owner = on === "class" ? Class : this.inner;
    if (typeof owner[name] === "function") return settled(owner[name](...given));
    if (given.length === 0 && name in owner) return owner[name];
    throw new TypeError(`it has no method ${name}`);
  }

  /** @param {string} variable @param {Values} values */
  valueOf(variable, values) {
    if (variable === "filter") return this.inner;
    return (variable in values ? values : /** @type {Values} */ (this.params))[variable];
  }

  /** @param {string} op @param {string} key */
  onKey(op, key) {
    return this.call(op, { key: KEYS[binding.keys](key) });
  }

  /**
   * Runs the op, and names the first of these signals that it gave.
   * @param {string} op @param {string} key @param {string[]} signals
   */
  signalled(op, key, signals) {
    try {
      const said = token(this.onKey(op, key));
      return signals.find((signal) => binding[signal].includes(said));
    } catch (error) {
      const signal = signals.find((signal) => means(signal, error));
      if (signal) return signal;
      throw error;
    }
  }

  /** @param {string} key */
  add(key) {
    const signal = this.signalled("add", key, ["already", "full"]);
    return signal === "already" ? this.has(key) : !signal;
  }

  /** @param {string} key */
  remove(key) {
    const absent = this.signalled("remove", key, ["absent"]);
    return binding.absent.length > 0 ? !absent : null;
  }

  /** @param {string} key */
  has(key) {
    return Boolean(this.onKey("has", key));
  }

  /** @param {string[]} keys */
  build(keys) {
    try {
      return this.tryToBuild(keys) !== false;
    } catch (error) {
      process.stderr.write(`build refused: ${describe(error)}\n`);
      return false;
    }
  }

  /** @param {string[]} keys */
  tryToBuild(keys) {
    return this.replaceBy("build", { keys: keys.map((key) => KEYS[binding.keys](key)) });
  }

  /** Some calls change the filter, and others return a new one. @param {string} op */
  replaceBy(op, /** @type {Values} */ values = {}) {
    const result = this.call(op, values);
    const isMade = binding.calls[op].on !== "filter" && op !== "merge";
    if (isMade || result?.[binding.calls.has.name]) this.inner = result;
    return result;
  }
}

/** @type {Values & ThisType<Bound>} */
const OPTIONAL = {
  merge(/** @type {Bound} */ other) {
    try {
      return this.replaceBy("merge", { other: other.inner }) !== false;
    } catch (error) {
      if (means("full", error)) return false;
      throw error;
    }
  },
  save() {
    if (uses("save", "path")) {
      const path = newFile();
      this.call("save", { path });
      return readFileSync(path);
    }
    const saved = this.call("save");
    const isRaw = typeof saved === "string" || saved instanceof ArrayBuffer;
    return bytesOf(isRaw || ArrayBuffer.isView(saved) ? saved : JSON.stringify(saved));
  },
  load(/** @type {Buffer} */ saved) {
    const loaded = binding.calls.load.on === "filter" ? new Bound(this.params) : this;
    const forms = Object.keys(SAVED).filter((form) => uses("load", form));
    loaded.replaceBy("load", Object.fromEntries(forms.map((form) => [form, SAVED[form](saved)])));
    this.inner = loaded.inner;
  },
  reload() {
    OPTIONAL.load.call(this, OPTIONAL.save.call(this));
  },
  clear() {
    this.call("clear");
  },
  compact() {
    this.replaceBy("compact");
  },
  len() {
    return Number(this.call("len"));
  },
  bytes() {
    return Number(this.call("bytes"));
  },
  counters() {
    return this.call("counters");
  },
  positions(/** @type {string} */ key) {
    return this.onKey("positions", key);
  },
};

/** @param {any} given @returns {any} */
function bind(given) {
  binding = given;
  class Filter extends Bound {}
  const isBound = (/** @type {string} */ op) => binding.calls[op === "reload" ? "save" : op];
  const ops = Object.entries(OPTIONAL).filter(([op]) => isBound(op));
  Object.assign(Filter.prototype, Object.fromEntries(ops));
  return Filter;
}

/** @param {string} op @param {string} variable */
function uses(op, variable) {
  return binding.calls[op].args.some((/** @type {Arg} */ arg) => arg.variable === variable);
}

/** An error's own text may not name its class. @param {any} error */
function named(error) {
  const kind = error?.constructor?.name;
  return describe(error instanceof Error ? `${kind}: ${error.message}` : error);
}

/** @param {string} signal @param {unknown} error */
function means(signal, error) {
  const text = named(error).toLowerCase();
  const says = (/** @type {string} */ word) => text.includes(word.toLowerCase());
  return binding[signal].some((/** @type {string} */ w) => !binding.results.includes(w) && says(w));
}

/** @param {unknown} result */
function settled(result) {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new TypeError("it is asynchronous");
}

/** What kind of result this is, in the words that a binding uses. @param {unknown} result */
function token(result) {
  if (result === undefined || result === null) return "null";
  if (typeof result === "boolean" || typeof result === "string") return String(result);
  if (typeof result !== "number" && typeof result !== "bigint") return "object";
  if (result < 0) return "negative";
  return Number(result) === 0 || Number(result) === 1 ? String(result) : "positive";
}

/** @param {Buffer} [content] */
function newFile(content) {
  const path = join(JOB.scratch, `saved-${process.pid}`);
  rmSync(path, { force: true });
  if (content) writeFileSync(path, content);
  return path;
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

async function answerTrials() {
  /** @type {any} */
  let filter;
  /** @param {any} Filter @param {string} op @param {any} argument */
  const step = (Filter, op, argument) => {
    if (op === "class") {
      if (failure) throw failure;
      const described = { library: library(JOB.module), makers: makers(Class), origin };
      // Whatever files a wrong guess makes are not left in the user's folder.
      process.chdir(mkdtempSync(join(JOB.scratch, "trials-")));
      return described;
    }
    if (op === "new") {
      filter = undefined;
      return void (filter = new Filter(argument));
    }
    if (!filter) throw new Error("it could not be made");
    if (op === "members") return members(filter.inner);
    if (["add", "has", "remove"].includes(op)) return token(filter.onKey(op, argument));
    if (op === "build") return token(filter.tryToBuild(argument));
    if (op === "save") return filter.save().length;
    if (op === "merge") {
      const other = new Filter(filter.params);
      return argument.every((/** @type {string} */ key) => other.add(key)) && filter.merge(other);
    }
    const result = filter[op](argument);
    return op === "len" || op === "bytes" ? result : null;
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const [given, steps] = JSON.parse(line);
    const Filter = bind(given);
    const run = (/** @type {[string, unknown]} */ [op, argument]) => {
      try {
        return { value: step(Filter, op, argument) };
      } catch (error) {
        const kind = error instanceof Error ? error.constructor.name : "Error";
        const own = !(kind in globalThis) && kind !== "AssertionError";
        return { error: named(error).slice(0, 1000), own };
      }
    };
    answer(steps.map(run));
  }
  leave();
}

/** @type {unknown} */
let failure;
/** @type {unknown} */
let origin;
try {
  ({ Class, origin } = await findClass(JOB.module, JOB.name));
} catch (error) {
  if (JOB.binding) throw error;
  failure = error;
}
await (JOB.binding ? serve(bind(JOB.binding)) : answerTrials());
