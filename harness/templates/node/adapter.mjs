// A bloomcheck adapter. Change the marked part, then run:
//
//     bloomcheck audit -- node adapter.mjs

// This comes first, since it sends whatever a library prints to the log.
import { serve } from "./protocol.mjs";

// ---- Change from here ---------------------------------------------------------------------------

// import { MyFilter } from "my-filter";

/** Your filter. As written, a multiset stands in for it. */
class Filter {
  static hello = {
    name: "my-filter 1.0",
    sizing: "rate", // params has capacity and rate; or "capacity"; or "shape": m and k
    // family: "insert-only", // it has no remove; or "static": build, and no add or remove
    // grows: true, // capacity is only where it starts
    // keys: "integer", // keys are decimal strings up to 2^64 - 1: use BigInt(key)
    // keys: "bytes", // keys are Buffers of any bytes
    // other_keys: ["bytes", "integer"], // it takes these too: params.keys says when
    // duplicates: false, // never add a key that is held
    // remove_absent: false, // remove only keys that are held
  };
  // static oneAtATime = true; // a second filter would share this one's file or server

  /**
   * An empty filter. Seed what you can with `params.seed`.
   * Throw a RangeError for a size that the library cannot take.
   * @param {import("./protocol.mjs").Params} params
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
  // build(keys) { this.inner = MyFilter.from(keys); return true; } // if static
  // counters() { return this.inner.counters; }
  // positions(key) { return this.inner.probes(key); }
  // len() { return this.inner.size; }
  // count(key) { return this.inner.count(key); }
  // clear() { this.inner.clear(); }
  // compact() { this.inner.shrink(); }
  // reload() { this.inner = MyFilter.fromJSON(JSON.parse(JSON.stringify(this.inner))); }
  // save() { return JSON.stringify(this.inner); } // a string, or bytes
  // load(saved) { this.inner = MyFilter.fromJSON(JSON.parse(saved.toString())); } // a Buffer
  // bytes() { return this.inner.byteLength; }
  // merge(other) { this.inner.merge(other.inner); return true; } // false only if refused
  // intersect(other) { this.inner.intersect(other.inner); return true; } // likewise
  // addMany(keys) { this.inner.addAll(keys); return true; } // false if it refused any of them
  // copy(other) { this.inner = other.inner.clone(); }
}

// ---- to here ------------------------------------------------------------------------------------

await serve(Filter);
