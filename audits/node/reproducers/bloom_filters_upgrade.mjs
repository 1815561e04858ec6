import assert from "node:assert";
import before from "bloom-filters-1.3.4";
import after from "bloom-filters-1.3.9";

const keys = Array.from({ length: 1000 }, (_, index) => `key ${index}`);
const loaded = after.BloomFilter.fromJSON(before.BloomFilter.from(keys, 0.01).saveAsJSON());
const lost = keys.filter((key) => !loaded.has(key)).length;
assert(!lost, `${lost} of 1,000 keys are lost`);
