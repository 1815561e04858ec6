// bloomcheck's adapter protocol. Nothing here needs changing: your filter goes in adapter.mjs.

import { Buffer } from "node:buffer";
import process from "node:process";

// Answers keep the real standard output. Whatever the library prints goes to the log.
// Node cannot redirect descriptor 1 itself, so silence any native code that writes to it.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/**
 * Only `seed` and the fields that `sizing` names are set.
 * @typedef {{ capacity: number, rate: number, m: number, k: number, seed: number, keys?: string, policy?: object }} Params
 * @typedef {{ new (params: Params): any, hello: Record<string, unknown>, prototype: object, oneAtATime?: boolean, coverage?: (request: string) => unknown }} FilterClass
 */

// Each is offered if the filter has a method of that name.
const OPTIONAL_OPS = "counters positions len count reload compact clear save bytes intersect copy";
// These are offered if it has the method that is named here.
const METHODS = { union: "merge", add_many: "addMany" };
// How many keys `bulk` makes at a time, off the clock.
const CHUNK = 1024;

/**
 * One function for each op of the protocol.
 * @param {FilterClass} Subject
 * @returns {Record<string, (...parts: any[]) => unknown>}
 */
function session(Subject) {
  /** @type {any} */
  let filter;
  let [inUse, takesBytes] = [0, false];
  /** The filters that are not in use. @type {Map<number, [any, boolean]>} */
  const others = new Map();
  const numbered = (/** @type {number} */ n) => (n === inUse ? filter : others.get(n)?.[0]);
  const key = (/** @type {string} */ text) => (takesBytes ? Buffer.from(text, "hex") : text);
  /** @param {string} method @param {unknown} argument */
  const okOrRefused = (method, argument) =>
    accepted(method, filter[method](argument)) ? "ok" : "refused";
  const defines = (/** @type {string} */ method) => method in Subject.prototype;
  const ok = (/** @type {string} */ method) => () => {
    settled(method, filter[method]());
    return "ok";
  };
  return {
    hello() {
      if (defines("save") !== defines("load")) throw Error("define both save and load, or neither");
      const ops = [...OPTIONAL_OPS.split(" ").filter(defines), "bulk"];
      for (const [op, method] of Object.entries(METHODS)) if (defines(method)) ops.push(op);
      if (!Subject.oneAtATime) ops.push("use");
      if (Subject.coverage) ops.push("coverage");
      return { protocol: 1, ops, ...Subject.hello };
    },
    use(number) {
      others.set(inUse, [filter, takesBytes]);
      [inUse, [filter, takesBytes]] = [number, others.get(number) ?? [undefined, false]];
      others.delete(number);
      return "ok";
    },
    new(params) {
      [filter, takesBytes] = [undefined, (params.keys ?? Subject.hello.keys) === "bytes"];
      try {
        filter = new Subject(params);
        return "ok";
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        process.stderr.write(`unsupported: ${JSON.stringify(params)}: ${error.message}\n`);
        return "unsupported";
      }
    },
    add: (text) => (accepted("add", filter.add(key(text))) ? "added" : "refused"),
    build: (texts) => okOrRefused("build", texts.map(key)),
    add_many: (texts) => okOrRefused("addMany", texts.map(key)),
    remove(text) {
      const removed = settled("remove", filter.remove(key(text))) ?? null;
      if (removed === null) return null;
      return removed ? "removed" : "absent";
    },
    has: (text) => Boolean(settled("has", filter.has(key(text)))),
    count: (text) => whole(filter.count(key(text))),
    counters: () => Array.from(filter.counters(), Number),
    positions: (text) => Array.from(filter.positions(key(text)), Number),
    len: () => whole(filter.len()),
    bytes: () => whole(filter.bytes()),
    reload: ok("reload"),
    compact: ok("compact"),
    clear: ok("clear"),
    union: (number) => okOrRefused("merge", numbered(number)),
    intersect: (number) => okOrRefused("intersect", numbered(number)),
    copy(number) {
      settled("copy", filter.copy(numbered(number)));
      return "ok";
    },
    coverage: (request = "stop") => Subject.coverage?.(request),
    save: () => bytesOf(filter.save()).toString("base64"),
    load(text) {
      let loaded = false;
      try {
        loaded = filter.load(Buffer.from(text, "base64"));
      } catch (error) {
        process.stderr.write(`load refused: ${describe(error)}\n`);
      }
      return settled("load", loaded) === false ? "refused" : "ok";
    },
    bulk(verb, first, count) {
      const chunk = verb === "build" ? count : CHUNK;
      let [total, nanoseconds] = [0, 0n];
      for (let start = first; start < first + count; start += chunk) {
        const length = Math.min(chunk, first + count - start);
        const texts = Array.from({ length }, (_, index) => numberedKey(start + index));
        const keys = takesBytes ? texts.map((text) => Buffer.from(text)) : texts;
        const began = process.hrtime.bigint();
        const done = runOnKeys(filter, verb, keys);
        nanoseconds += process.hrtime.bigint() - began;
        total += done;
        if (verb === "add" && done < length) break;
      }
      return [total, Number(nanoseconds)];
    },
  };
}

/** What `bulk` counts. @param {any} filter @param {string} verb @param {unknown[]} keys */
function runOnKeys(filter, verb, keys) {
  if (verb === "build") return accepted(verb, filter.build(keys)) ? keys.length : 0;
  let count = 0;
  for (const key of keys) {
    const answer = filter[verb](key);
    if (verb === "add" && !accepted(verb, answer)) break;
    if (verb !== "has" || settled(verb, answer)) count += 1;
  }
  return count;
}

// A mask, since `BigInt.asUintN` in a hot loop can crash the compiler of Node 20.
const MASK = 0xffffffffffffffffn;
const step = (/** @type {bigint} */ x) => ((x ^ (x >> 31n)) * 0x9e3779b97f4a7c15n) & MASK;

/** @param {number} number */
export const numberedKey = (number) => String(step(step(step(BigInt(number) ^ MASK))));

/** An estimate may be a fraction, or infinite. What is no number at all is an error. */
function whole(/** @type {unknown} */ answer) {
  if (Number.isNaN(Number(answer))) throw TypeError(`${String(answer)} is not a number`);
  const most = Number.MAX_SAFE_INTEGER;
  return Math.max(-most, Math.min(most, Math.ceil(Number(answer))));
}

/** A promise would pass for a yes. @param {string} method @param {unknown} answer */
function settled(method, answer) {
  if (answer instanceof Promise) throw TypeError(`the adapter's ${method} returned a promise`);
  return answer;
}

/**
 * A forgotten `return` must not pass for a refusal, after which no key would be checked.
 * @param {string} method @param {unknown} answer
 */
function accepted(method, answer) {
  if (answer !== undefined && answer !== null) return Boolean(settled(method, answer));
  throw TypeError(`the adapter's ${method} returned nothing: return true, or false if refused`);
}

/** `Buffer.from` alone would cut each element of a wider array to a byte. @param {any} saved */
export function bytesOf(saved) {
  if (!ArrayBuffer.isView(saved)) return Buffer.from(saved);
  return Buffer.from(saved.buffer, saved.byteOffset, saved.byteLength);
}

/** Half a surrogate pair is not UTF-8, so it is replaced. @param {unknown} error */
export const describe = (error) => String(error).replace(/\p{Surrogate}/gu, "\ufffd");

/** @param {unknown} value */
export const answer = (value) => write(`${JSON.stringify(value)}\n`);

/** A library's timers must not keep the adapter alive. */
export const leave = () => write("", () => process.exit(0));

/**
 * Answers each line of ops with a line of results, until the input ends.
 * @param {FilterClass} Subject
 */
export async function serve(Subject) {
  const ops = session(Subject);
  const run = (/** @type {[string, ...unknown[]]} */ [op, ...parts]) => {
    try {
      return ops[op](...parts);
    } catch (error) {
      return { error: describe(error) };
    }
  };
  // Not readline, which in some versions also ends a line at a U+2028 inside a key.
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) answer(JSON.parse(line).map(run));
  }
  leave();
}
