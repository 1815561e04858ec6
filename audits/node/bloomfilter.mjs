// npm's bloomfilter. The argument is the name that a release is installed as.

import { serve } from "../../harness/templates/node/protocol.mjs";

const { BloomFilter } = await import(process.argv[2]);

class Subject {
  static hello = { name: process.argv[2], sizing: "rate", family: "insert-only" };

  /** @param {import("../../harness/templates/node/protocol.mjs").Params} params */
  constructor({ capacity, rate }) {
    // The formula of `withTargetError`, which the old release lacks.
    const bits = Math.ceil((-capacity * Math.log2(rate)) / Math.LN2);
    this.inner = new BloomFilter(bits, Math.ceil((Math.LN2 * bits) / capacity));
  }

  /** @param {string} key */
  add(key) {
    this.inner.add(key);
    return true;
  }

  /** @param {string} key */
  has(key) {
    return this.inner.test(key);
  }

  bytes() {
    return this.inner.buckets.byteLength;
  }

  save() {
    return JSON.stringify({ k: this.inner.k, buckets: Array.from(this.inner.buckets) });
  }

  /** @param {Buffer} saved */
  load(saved) {
    const { k, buckets } = JSON.parse(saved.toString());
    this.inner = new BloomFilter(buckets, k);
  }
}

await serve(Subject);
