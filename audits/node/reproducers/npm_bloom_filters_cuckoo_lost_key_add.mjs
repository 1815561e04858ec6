// Exported by bloomcheck. It needs only the filter under test. Save it as a .mjs file.

import assert from "node:assert/strict";

// npm install bloom-filters@3.0.4
import library from "bloom-filters";

export class Subject {
  /** @param {number} capacity @param {number} rate @param {number} seed */
  constructor(capacity, rate, seed) {
    this.inner = library.CuckooFilter.create(capacity, rate);
    this.inner.seed = seed;
  }

  /** @param {string} key */
  add(key) {
    return this.inner.add(key);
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

  has(key) {
    const found = this.filter.has(key);
    assert(found || !this.held.includes(key), `held key ${JSON.stringify(key)} is lost`);
    return found;
  }

  checkHeldKeys() {
    for (const key of this.held) this.has(key);
  }
}

// Seen on bloom-filters 3.0.4 CuckooFilter: held key 0 is reported absent after `add 1`
const filter = new Tracked(new Subject(8, 0.1, 14));
filter.add("0");
for (let i = 0; i < 4; i++) filter.add("1");
filter.has("0");
filter.checkHeldKeys();
