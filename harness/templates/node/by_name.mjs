// The adapter behind `--node`. It makes the calls that a binding lists, and guesses nothing.
//
// Its argument is JSON. With a binding in it, this speaks the adapter protocol. With none, it
// describes the class and makes the calls of the trials.

import { answer, leave, serve } from "./protocol.mjs";
import { bind, Calls, isAFilter, uses } from "./calls.mjs";
import { Coverage } from "./cover.mjs";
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
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

/**
 * @typedef {{ means: string, doubt: string }} Rule
 * @typedef {Record<string, any>} Values
 */

const JOB = JSON.parse(process.argv[2]);
/** @type {any} */
let Class;

// ---- The audit ----------------------------------------------------------------------------------

/** The filter as the protocol file wants it. The binding's rules say what each answer means. */
class Filter {
  static hello = JOB.hello;
  static oneAtATime = JOB.one_at_a_time;

  /** @param {Values} params */
  constructor(params) {
    this.calls = new Calls(params);
    if (!this.judge("new", () => this.calls.new())) throw new RangeError("the library declines it");
  }

  /** A crash is thrown as text, since to the protocol file a RangeError declines a size. */
  judge(/** @type {string} */ op, /** @type {() => unknown} */ call, /** @type {any} */ key = "") {
    /** @type {Record<string, [string, Rule][]>} */
    const { results, errors } = JOB.binding.rules[op];
    let word, rule, text;
    try {
      const words = wordsFor(call(), isAFilter);
      [word, rule] = [
        words.word,
        results.find(([known]) => [words.word, words.kind, ""].includes(known)),
      ];
    } catch (error) {
      [word, text] = [wordForError(error, String(key)), textOf(error)];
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

  /** @param {unknown} key */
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

  /** @param {unknown} key */
  has(key) {
    return Boolean(this.calls.onKey("has", key));
  }

  /** @param {unknown} key */
  add(key) {
    return this.judge("add", () => this.calls.onKey("add", key), key);
  }

  /** @param {unknown} key */
  remove(key) {
    return this.judge("remove", () => this.calls.onKey("remove", key), key);
  }
}

/**
 * An op needs a method here only if its arguments do not say how it is called.
 * @type {Values & ThisType<Filter>}
 */
const SPECIAL = {
  copy(/** @type {Filter} */ original) {
    this.calls.copy(original.calls);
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

/** @param {string} op @returns {(this: Filter, argument: any) => unknown} */
function methodFor(op) {
  return function (argument) {
    const { calls } = this;
    if (uses(op, "key")) return calls.onKey(op, argument);
    if (uses(op, "keys")) return this.judge(op, () => calls.onKeys(op, argument));
    if (!uses(op, "other")) return calls.change(op);
    return this.judge(op, () => calls.change(op, { other: argument.calls.inner }));
  };
}

async function serveTheAudit() {
  const coverage = await Coverage.begin();
  const { url } = await enterScratch();
  bind(Class, JOB.binding);
  const [methods, ops] = [/** @type {Values} */ (Filter.prototype), Object.keys(JOB.binding.calls)];
  for (const op of [...ops, ...(ops.includes("save") ? ["reload"] : [])])
    methods[op === "add_many" ? "addMany" : op] ??= SPECIAL[op] ?? methodFor(op);
  if (coverage?.findLibrary(url, Class))
    Object.assign(Filter, { coverage: coverage.answer.bind(coverage) });
  return serve(Filter);
}

// ---- The trials ---------------------------------------------------------------------------------

class Trials {
  /** The filter on trial. @type {any} */
  calls;
  /** The second filter of the last op that had one. @type {any} */
  other;
  takesBytes = false;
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
    if (op === "swap") {
      [this.calls, this.other] = [this.other, this.calls];
      return {};
    }
    const result = this.resultOf(op, given);
    const isANumber = typeof result === "number" || typeof result === "bigint";
    return { ...wordsFor(result, isAFilter), value: isANumber ? Math.ceil(Number(result)) : null };
  }

  /** @param {string} op @param {Values} given */
  resultOf(op, given) {
    const key = (/** @type {string} */ text) => (this.takesBytes ? Buffer.from(text, "hex") : text);
    if (op === "new") return (this.calls = new Calls(given)).new();
    if (given.key) return this.calls.onKey(op, key(given.key));
    if (given.keys) return this.calls.onKeys(op, given.keys.map(key));
    if (given.other) {
      (this.other = new Calls(this.calls.params)).new();
      for (const text of given.other) this.other.onKey("add", key(text));
      return this.calls.change(op, { other: this.other.inner });
    }
    if (given.itself) return this.calls.change(op, { other: this.calls.inner });
    if (op === "copy") return (this.other = new Calls(this.calls.params)).copy(this.calls);
    return op === "load" ? this.calls.load(this.saved) : this.calls.change(op);
  }

  async serve() {
    for await (const line of createInterface({ input: process.stdin })) {
      const [given, steps] = JSON.parse(line);
      const answers = [];
      bind(Class, given);
      this.takesBytes = given?.keys === "bytes";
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
else if (JOB.binding) await serveTheAudit();
else await new Trials().serve();
