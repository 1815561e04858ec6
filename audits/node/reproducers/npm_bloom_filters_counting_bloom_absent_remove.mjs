// Exported by bloomcheck. It needs only the filter under test. Save it as a .mjs file.

import assert from "node:assert/strict";

// npm install bloom-filters@3.0.4
import library from "bloom-filters";

export class Subject {
  /** @param {number} capacity @param {number} rate @param {number} seed */
  constructor(capacity, rate, seed) {
    this.inner = library.CountingBloomFilter.create(capacity, rate);
    this.inner.seed = seed;
  }

  /** @param {string} key */
  add(key) {
    this.inner.add(key);
    return true;
  }

  /** @param {string} key */
  remove(key) {
    this.inner.remove(key);
  }

  /** @param {string} key */
  has(key) {
    return this.inner.has(key);
  }
}

/** A filter, and the keys that it has accepted and must therefore find. */
class Tracked {
  constructor(filter) {
    this.filter = filter;
    this.held = [];
  }

  add(key) {
    if (this.filter.add(key) !== false) this.held.push(key);
  }

  /** Removes a key only if the filter reports it absent, which should change nothing. */
  removeAbsent(key) {
    if (!this.filter.has(key)) this.filter.remove(key);
  }

  has(key) {
    const found = this.filter.has(key);
    assert(found || !this.held.includes(key), `held key ${JSON.stringify(key)} is lost`);
    return found;
  }

  checkHeldKeys() {
    for (const key of this.held) this.has(key);
  }
}

// Seen on bloom-filters 3.0.4 CountingBloomFilter: held key 0 is reported absent after `remove
// 1`
const filter = new Tracked(new Subject(4, 0.1, 0));
filter.add("0");
filter.removeAbsent("1");
filter.has("0");
filter.checkHeldKeys();
