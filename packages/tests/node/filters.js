export class Sound {
  keys = new Set();

  constructor(capacity) {
    this.capacity = capacity;
  }

  add(key) {
    this.keys.add(key);
  }

  has(key) {
    return this.keys.has(key);
  }
}

/** It takes the empty key for no key. */
export class Broken extends Sound {
  has(key) {
    return Boolean(key) && this.keys.has(key);
  }
}
