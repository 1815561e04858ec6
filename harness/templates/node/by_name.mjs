// The adapter behind `--node`. It makes the calls that a binding lists, and guesses nothing.
//
// Its argument is JSON. With a binding in it, this speaks the adapter protocol. With none, it
// describes the class and makes the calls of the trials.

import { answer, bytesOf, leave, serve } from "./protocol.mjs";
import { findClass } from "./locate.mjs";
import {
  isDeliberate,
  makers,
  members,
  textOf,
  withOptions,
  wordForError,
  wordsFor,
} from "./reflect.mjs";

import { Buffer } from "node:buffer";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

/**
 * @typedef {{ keyword: string | null, variable?: string, literal?: unknown }} Arg
 * @typedef {{ means: string, doubt: string }} Rule
 * @typedef {Record<string, any>} Values
 */

const JOB = JSON.parse(process.argv[2]);
/** @type {Record<string, (key: string) => unknown>} */
const KEYS = { text: String, bytes: (key) => Buffer.from(key), integer: BigInt };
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
let binding = JOB.binding;

/** One filter, and the binding's calls on it. Their results and errors are the library's own. */
class Calls {
  /** @type {any} */
  inner;
  /** A filter may keep its file open, so a folder lasts until its op recurs. @type {Values} */
  folders = {};

  /** @param {Values} params */
  constructor(params) {
    const capacity = Math.max(8, params.capacity ?? 0);
    /** @type {Values} */
    this.params = { ...params, log2_capacity: Math.ceil(Math.log2(capacity)), bits: 16 * capacity };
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

  /** @param {string} op @param {string} key */
  onKey(op, key) {
    return this.call(op, { key: KEYS[binding.keys](key) });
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

  /** @param {string[]} keys */
  build(keys) {
    return this.change("build", { keys: keys.map((key) => KEYS[binding.keys](key)) });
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
const uses = (op, variable) =>
  binding.calls[op].args.some((/** @type {Arg} */ arg) => arg.variable === variable);

/** @param {any} result */
const isAFilter = (result) =>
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

// ---- The audit ----------------------------------------------------------------------------------

/** The filter as the protocol file wants it. The binding's rules say what each answer means. */
class Filter {
  static hello = JOB.hello;

  /** @param {Values} params */
  constructor(params) {
    seedRandom(params.seed);
    this.calls = new Calls(params);
    if (!this.judge("new", () => this.calls.new())) throw new RangeError("the library declines it");
  }

  /** A crash is thrown as text, since to the protocol file a RangeError declines a size. */
  judge(/** @type {string} */ op, /** @type {() => unknown} */ call, key = "") {
    /** @type {Record<string, [string, Rule][]>} */
    const { results, errors } = binding.rules[op];
    let word, rule, text;
    try {
      const words = wordsFor(call(), isAFilter);
      [word, rule] = [
        words.word,
        results.find(([known]) => [words.word, words.kind, ""].includes(known)),
      ];
    } catch (error) {
      [word, text] = [wordForError(error, key), textOf(error)];
      if (isDeliberate(error))
        rule = errors.find(([part]) => textOf(error).toLowerCase().includes(part));
    }
    const { means = "crash", doubt = "" } = rule?.[1] ?? {};
    if (means === "yes" || means === "no") return means === "yes";
    if (means === "unsaid") return null;
    if (means === "lookup" || (means === "doubt_if_absent" && this.has(key))) return this.has(key);
    if (means === "crash" || (means === "doubt_if_loaded" && this.neverTakes(key))) throw text;
    throw doubt.replaceAll("{word}", word);
  }

  /** @param {string} key */
  neverTakes(key) {
    const empty = new Calls(this.calls.params);
    try {
      empty.new();
      empty.onKey("add", key);
      return false;
    } catch {
      return true;
    }
  }

  /** @param {string} key */
  has(key) {
    return Boolean(this.calls.onKey("has", key));
  }

  /** @param {string} key */
  add(key) {
    return this.judge("add", () => this.calls.onKey("add", key), key);
  }

  /** @param {string} key */
  remove(key) {
    return this.judge("remove", () => this.calls.onKey("remove", key), key);
  }

  /** @param {string[]} keys */
  build(keys) {
    return this.judge("build", () => this.calls.build(keys));
  }
}

/**
 * An optional op needs a method here only if it takes something other than a key.
 * @type {Values & ThisType<Filter>}
 */
const SPECIAL = {
  merge(/** @type {Filter} */ other) {
    return this.judge("merge", () => this.calls.change("merge", { other: other.calls.inner }));
  },
  save() {
    return this.calls.save().bytes;
  },
  load(/** @type {Buffer} */ saved) {
    return this.calls.load(saved) !== false;
  },
  reload() {
    if (this.calls.load(this.calls.save().bytes) === false)
      throw "it refuses to load what it has just saved";
  },
};

function serveTheAudit() {
  const methods = /** @type {Values} */ (Filter.prototype);
  for (const op of [...Object.keys(binding.calls), ...(binding.calls.save ? ["reload"] : [])]) {
    /** @this {Filter} @param {string} [key] */
    const usual = function (key) {
      return key === undefined ? this.calls.change(op) : this.calls.onKey(op, key);
    };
    methods[op] ??= SPECIAL[op] ?? usual;
  }
  return serve(Filter);
}

// ---- The trials ---------------------------------------------------------------------------------

class Trials {
  calls = new Calls({});
  /** @type {Buffer} */
  saved = Buffer.alloc(0);

  /** @param {string} op @param {Values} given */
  async step(op, given) {
    if (op === "class") return { value: { ...(await enterScratch()), makers: makers(Class) } };
    if (op === "options") return { value: withOptions(Class, given.maker) };
    if (op === "members") return { value: members(this.calls.inner) };
    if (op === "save") {
      const { bytes, form } = this.calls.save();
      return { word: form(), value: (this.saved = bytes).length };
    }
    const result = this.resultOf(op, given);
    const isANumber = typeof result === "number" || typeof result === "bigint";
    return { ...wordsFor(result, isAFilter), value: isANumber ? Math.ceil(Number(result)) : null };
  }

  /** @param {string} op @param {Values} given */
  resultOf(op, given) {
    if (op === "new") {
      seedRandom(given.seed);
      return (this.calls = new Calls(given)).new();
    }
    if (given.key) return this.calls.onKey(op, given.key);
    if (given.keys) return this.calls.build(given.keys);
    if (given.other) {
      const other = new Calls(this.calls.params);
      other.new();
      for (const key of given.other) other.onKey("add", key);
      return this.calls.change(op, { other: other.inner });
    }
    return op === "load" ? this.calls.load(this.saved) : this.calls.change(op);
  }

  async serve() {
    for await (const line of createInterface({ input: process.stdin })) {
      const [given, steps] = JSON.parse(line);
      const answers = [];
      binding = given;
      for (const [op, values] of steps) {
        const failed = (/** @type {unknown} */ error) => ({
          error: textOf(error)
            .slice(0, 1000)
            .replace(/\p{Surrogate}/u, ""),
          word: wordForError(error, values.key ?? ""),
          is_deliberate: isDeliberate(error),
        });
        answers.push(await this.step(op, values).catch(failed));
      }
      answer(answers);
    }
    leave();
  }
}

/** Imports the class from the user's folder, and then leaves that for an empty one. */
async function enterScratch() {
  const { found, ...description } = await findClass(JOB.module, JOB.name);
  Class = found;
  const folders = (process.env.PATH ?? "").split(delimiter);
  process.env.PATH = folders.map((folder) => resolve(folder)).join(delimiter);
  process.chdir(mkdtempSync(fileURLToPath(new URL("folder-", import.meta.url))));
  return description;
}

/** The program finds the class as if it were a file in the user's folder. @param {string} file */
async function runProgram(file) {
  const here = JSON.stringify(pathToFileURL("program.mjs").href);
  const program = readFileSync(file, "utf8")
    .replace("createRequire(import.meta.url)", `createRequire(${here})`)
    .replace(
      /await import\(".*?"\)/,
      `await import(${JSON.stringify((await enterScratch()).url)})`,
    );
  writeFileSync("program.mjs", program);
  await import(pathToFileURL("program.mjs").href);
  leave();
}

if (JOB.program) await runProgram(JOB.program);
else if (binding) await enterScratch().then(serveTheAudit);
else await new Trials().serve();
