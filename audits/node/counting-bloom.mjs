// The CountingBloomFilter of npm's bloom-filters.

import { serve } from "../../harness/templates/node/protocol.mjs";

const { CountingBloomFilter } = (await import("bloom-filters")).default;

class Subject {
  static hello = { name: "bloom-filters 3.0.4 CountingBloomFilter", sizing: "rate" };

  /** @param {import("../../harness/templates/node/protocol.mjs").Params} params */
  constructor({ capacity, rate, seed }) {
    this.inner = CountingBloomFilter.create(capacity, rate);
    this.inner.seed = seed;
  }

  /** @param {string} key */
  add(key) {
    this.inner.add(key);
    return true;
  }

  /** @param {string} key */
  remove(key) {
    return this.inner.remove(key);
  }

  /** @param {string} key */
  has(key) {
    return this.inner.has(key);
  }

  // The library makes its underscored properties public on purpose.
  counters() {
    return this.inner._filter.map(([, counter]) => counter);
  }

  /** @param {string} key */
  positions(key) {
    const { _hashing, size, _nbHashes, seed } = this.inner;
    return _hashing.getIndexes(key, size, _nbHashes, seed);
  }

  len() {
    return this.inner.length;
  }

  reload() {
    this.inner = CountingBloomFilter.fromJSON(JSON.parse(JSON.stringify(this.inner.saveAsJSON())));
  }
}

await serve(Subject);
