// The CuckooFilter of npm's bloom-filters.

import { serve } from "../../harness/templates/node/protocol.mjs";

const { CuckooFilter } = (await import("bloom-filters")).default;

class Subject {
  static hello = { name: "bloom-filters 3.0.4 CuckooFilter", sizing: "rate" };

  /** @param {import("../../harness/templates/node/protocol.mjs").Params} params */
  constructor({ capacity, rate, seed }) {
    this.inner = CuckooFilter.create(capacity, rate);
    this.inner.seed = seed;
  }

  /** @param {string} key */
  add(key) {
    return this.inner.add(key);
  }

  /** @param {string} key */
  remove(key) {
    return this.inner.remove(key);
  }

  /** @param {string} key */
  has(key) {
    return this.inner.has(key);
  }

  len() {
    return this.inner.length;
  }

  reload() {
    this.inner = CuckooFilter.fromJSON(JSON.parse(JSON.stringify(this.inner.saveAsJSON())));
  }
}

await serve(Subject);
