// A Bloom filter with one fault, for the manual to find.

export class Sieve {
  /**
   * @param {number} capacity
   * @param {number} errorRate
   */
  constructor(capacity, errorRate) {
    this.probes = Math.ceil(-Math.log2(errorRate));
    this.size = Math.ceil((capacity * this.probes) / Math.LN2) + 64;
    this.bits = new Uint8Array(Math.floor(this.size / 8));
  }

  /** @param {string} key */
  #places(key) {
    return Array.from({ length: this.probes }, (_, probe) => {
      let hash = mix(probe + 1);
      for (let at = 0; at < key.length; at++) hash = mix(hash + key.charCodeAt(at) + 1);
      return (hash >>> 0) % this.size;
    });
  }

  /** @param {string} key */
  add(key) {
    for (const place of this.#places(key)) this.bits[place >> 3] |= 1 << (place & 7);
  }

  /** @param {string} key */
  has(key) {
    return this.#places(key).every((place) => (this.bits[place >> 3] >> (place & 7)) & 1);
  }
}

/** @param {number} word */
function mix(word) {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}
