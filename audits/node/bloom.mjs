// The BloomFilter of npm's bloom-filters. The argument is the name that a release is installed as.

import { createRequire } from "node:module";
import { serve } from "../../harness/templates/node/protocol.mjs";

const require = createRequire(import.meta.url);
const { BloomFilter } = require(process.argv[2]);
const { version } = require(`${process.argv[2]}/package.json`);

class Subject {
  static hello = {
    name: `bloom-filters ${version} BloomFilter`,
    sizing: "rate",
    family: "insert-only",
  };

  /** @param {import("../../harness/templates/node/protocol.mjs").Params} params */
  constructor({ capacity, rate }) {
    this.inner = BloomFilter.create(capacity, rate);
  }

  /** @param {string} key */
  add(key) {
    this.inner.add(key);
    return true;
  }

  /** @param {string} key */
  has(key) {
    return this.inner.has(key);
  }

  save() {
    return JSON.stringify(this.inner.saveAsJSON());
  }

  /** @param {Buffer} saved */
  load(saved) {
    this.inner = BloomFilter.fromJSON(JSON.parse(saved.toString()));
  }
}

await serve(Subject);
