import assert from "node:assert";
import BloomFilter from "bloomfilter.js";

const filter = new BloomFilter(1_000, 0.01);
const key = (index) => String(index);
let wrong = 0;
for (let index = 0; index < 1_000; index++) filter.add(key(index));
for (let index = 1_000; index < 11_000; index++) wrong += filter.test(key(index));
assert(wrong <= 150, `${wrong} false positives where 100 are expected`);
