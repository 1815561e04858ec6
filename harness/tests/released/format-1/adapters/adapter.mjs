// A bloomcheck adapter. Change the marked part, then run:
//
//     bloomcheck audit -- node adapter.mjs

import { realpathSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";

// Answers keep the real standard output. Whatever the library prints goes to the log.
// Node cannot redirect descriptor 1 itself, so silence any native code that writes to it.
const answer = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

// ---- Change from here ---------------------------------------------------------------------------

// Load your library like this, since a plain `import` would run before the lines above.
// const { MyFilter } = await import("my-filter");

/** Your filter. As written, a multiset stands in for it. */
class Filter {
  static hello = {
    name: "my-filter 1.0",
    sizing: "rate", // params has capacity and rate; or "capacity"; or "shape": m and k
    // keys: "integer", // keys are decimal strings up to 2^64 - 1: use BigInt(key)
    // duplicates: false, // never add a key that is held
    // remove_absent: false, // remove only keys that are held
  };

  /**
   * An empty filter. Seed what you can with `params.seed`.
   * Throw a RangeError for a size that the library cannot take.
   * @param {Params} params
   */
  constructor(params) {
    this.params = params;
    this.inner = new Map();
  }

  /** False if the library said that it did not take the key. @param {string} key */
  add(key) {
    this.inner.set(key, (this.inner.get(key) ?? 0) + 1);
    return true;
  }

  /** True for removed, false for absent, null if the library does not say. @param {string} key */
  remove(key) {
    const copies = this.inner.get(key);
    return copies > 1 ? Boolean(this.inner.set(key, copies - 1)) : this.inner.delete(key);
  }

  /** @param {string} key */
  has(key) {
    return this.inner.has(key);
  }

  // Optional. Each one that you define is used.
  // counters() { return this.inner.counters; }
  // positions(key) { return this.inner.probes(key); }
  // len() { return this.inner.size; }
  // reload() { this.inner = MyFilter.fromJSON(JSON.parse(JSON.stringify(this.inner))); }
  // compact() { this.inner.shrink(); }
  // merge(other) { this.inner.merge(other.inner); return true; } // false only if refused
}

// ---- to here. The rest speaks the protocol ------------------------------------------------------

/**
 * Only `seed` and the fields that `sizing` names are set.
 * @typedef {{ capacity: number, rate: number, m: number, k: number, seed: number, policy?: object }} Params
 * @typedef {{ new (params: Params): any, hello: object, prototype: object }} FilterClass
 */

const OPTIONAL_OPS = ["counters", "positions", "len", "reload", "compact", "merge"];

/**
 * One function for each op of the protocol.
 * @param {FilterClass} Subject
 * @returns {Record<string, (argument: any) => unknown>}
 */
function session(Subject) {
  /** @type {any} */
  let filter;
  /** @type {Params} */
  let params;
  return {
    hello() {
      const ops = OPTIONAL_OPS.filter((op) => op in Subject.prototype);
      return { protocol: 1, ops, ...Subject.hello };
    },
    new(given) {
      [filter, params] = [undefined, given];
      try {
        filter = new Subject(params);
        return "ok";
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        process.stderr.write(`unsupported: ${JSON.stringify(params)}: ${error.message}\n`);
        return "unsupported";
      }
    },
    add: (key) => (filter.add(key) ? "added" : "refused"),
    remove(key) {
      const removed = filter.remove(key) ?? null;
      if (removed === null) return null;
      return removed ? "removed" : "absent";
    },
    has: (key) => Boolean(filter.has(key)),
    counters: () => Array.from(filter.counters(), Number),
    positions: (key) => Array.from(filter.positions(key), Number),
    len: () => Number(filter.len()),
    reload() {
      filter.reload();
      return "ok";
    },
    compact() {
      filter.compact();
      return "ok";
    },
    merge(/** @type {string[]} */ keys) {
      const other = new Subject(params);
      return keys.every((key) => other.add(key)) && filter.merge(other) ? "ok" : "refused";
    },
  };
}

/**
 * Answers each line of ops with a line of results, until the input ends.
 * @param {FilterClass} Subject
 */
export async function serve(Subject) {
  const ops = session(Subject);
  const run = (/** @type {[string, unknown]} */ [op, argument]) => {
    try {
      return ops[op](argument);
    } catch (error) {
      // Half a surrogate pair is not UTF-8, so it is replaced.
      return { error: String(error).replace(/\p{Surrogate}/gu, "\ufffd") };
    }
  };
  // Not readline, which in some versions also ends a line at a U+2028 inside a key.
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) answer(`${JSON.stringify(JSON.parse(line).map(run))}\n`);
  }
  answer("", () => process.exit(0)); // A library's timers must not keep the adapter alive.
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await serve(Filter);
