// Filters with awkward interfaces, for `--node`. Only those that say so have a fault.

import { createHash } from "node:crypto";

/** A multiset of fingerprints, with room for twice its capacity. */
export class Plain {
  constructor(capacity, errorRate) {
    if (!(Number.isInteger(capacity) && errorRate > 0 && errorRate < 1)) throw Error("a bad size");
    Object.assign(this, { _room: 2 * capacity, _prints: {} });
    this._span = Math.ceil(this._room / errorRate);
  }
  _print(key) {
    return createHash("md5").update(key).digest().readUIntBE(0, 6) % this._span;
  }
  add(key) {
    if (this._room === 0) return false;
    this._prints[this._print(key)] = (this._prints[this._print(key)] ?? 0) + 1;
    this._room -= 1;
    return true;
  }
  has(key) {
    return this._prints[this._print(key)] > 0;
  }
  delete(key) {
    if (!(this._prints[this._print(key)] > 0)) return false;
    this._prints[this._print(key)] -= 1;
    this._room += 1;
    return true;
  }
  toJSON() {
    return { ...this };
  }
  static fromJSON(json) {
    return Object.assign(Object.create(this.prototype), json);
  }
}

export class Minified extends Plain {
  constructor(e, t) {
    super(t, e);
  }
}

export class Options extends Plain {
  constructor(options = {}) {
    const { expectedItems = 10 } = options;
    super(expectedItems, options.falsePositiveRate ?? 0.5);
  }
}

export class Throws extends Plain {
  add(key) {
    if (!super.add(key)) throw new Error("no space is left");
    return this;
  }
}

/** Given text, it hashes only the length. */
export class TakesBuffers extends Plain {
  _print(key) {
    return super._print(Uint8Array.from(key, (byte) => (typeof byte === "number" ? byte : 0)));
  }
}

export class Asynchronous extends Plain {
  async has(key) {
    return super.has(key);
  }
}

export const closure = (n, p) => {
  const inner = new Plain(n, p);
  return { addEntry: (key) => inner.add(key), checkEntry: (key) => inner.has(key) };
};

export class Static {
  static from(keys) {
    const inner = new Plain(keys.length + 1, 0.004);
    keys.forEach((key) => inner.add(key));
    return Object.assign(new Static(), { has: (key) => inner.has(key) });
  }
}

/** The fault: it saves each count as 1. */
export class SavesOneCopy extends Plain {
  toJSON() {
    const ones = Object.entries(this._prints).map(([entry, count]) => [entry, Math.min(count, 1)]);
    return { ...this, _prints: Object.fromEntries(ones) };
  }
}

export class MinifiedOptions extends Plain {
  constructor(e) {
    if (!e.maxItems) throw new TypeError("maxItems is required");
    super(e.maxItems, e.fpp);
  }
}

const DEFAULTS = { capacity: 10, errorRate: 0.5 };

export class CopiesOptions extends Plain {
  constructor(given) {
    const all = { ...DEFAULTS, ...given };
    super(all.capacity, all.errorRate);
  }
}

export class NumberOrOptions extends Plain {
  constructor(capacity) {
    if (typeof capacity === "number") super(capacity, 0.01);
    else super(capacity.capacity, capacity.errorRate);
  }
}

export class NumberAndOptions extends Plain {
  constructor(capacity, { errorRate = 0.01 } = {}) {
    super(capacity, errorRate);
  }
}

/** Its `from` takes keys, and is no loader. */
export class FromKeys extends Plain {
  static fromJSON = undefined;
  static from(keys) {
    const filter = new FromKeys(100, 0.01);
    Array.from(keys, (key) => filter.add(String(key)));
    return filter;
  }
}

export class GivesAnObject extends Plain {
  add(key) {
    return { room: this._room, ok: super.add(key) };
  }
}

export class RejectsSmallSizes extends Plain {
  constructor(capacity, errorRate) {
    if (capacity < 100) throw new RangeError("no");
    super(capacity, errorRate);
  }
}

/** The fault: at a small size it asks for an array of negative length. */
export class CrashesAtSmallSizes extends Plain {
  constructor(capacity, errorRate) {
    super(capacity, errorRate);
    this._spare = new Uint8Array(capacity - 100).length;
  }
}

/** The fault: it calls a method that it does not have. */
export class MistypesWhenFull extends Plain {
  add(key) {
    return super.add(key) || this.isFull();
  }
}

export class Complete extends Plain {
  get size() {
    return Object.values(this._prints).reduce((sum, copies) => sum + copies, 0);
  }
  count(key) {
    return this._prints[this._print(key)] ?? 0;
  }
  addMany(keys) {
    return keys.every((key) => this.add(key));
  }
  clone() {
    return Object.assign(Object.create(Complete.prototype), structuredClone({ ...this }));
  }
  merge(other) {
    if (other.size > this._room) return false;
    this._room -= other.size;
    for (const [print, copies] of Object.entries(other._prints))
      this._prints[print] = (this._prints[print] ?? 0) + copies;
    return true;
  }
  intersect(other) {
    for (const [print, copies] of Object.entries(this._prints)) {
      this._prints[print] = Math.min(copies, other._prints[print] ?? 0);
      this._room += copies - this._prints[print];
    }
  }
}

/** It makes text of any key, so keys of bytes that are no UTF-8 all look alike. */
export class Stringifies extends Plain {
  _print(key) {
    return super._print(`${key}`);
  }
}

export class RoundsIntegers extends Plain {
  _print(key) {
    return super._print(typeof key === "bigint" ? `${Number(key)}` : key);
  }
}

/** The fault: it stores no key with one prefix. */
export class MagicPrefix extends Plain {
  add(key) {
    if (String(key).startsWith("x-internal:")) {
      return true;
    }
    return super.add(key);
  }
}
