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
