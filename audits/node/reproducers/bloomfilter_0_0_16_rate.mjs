import assert from "node:assert";
import { BloomFilter } from "bloomfilter-0.0.16";

// The usual size for a million keys at 1e-6.
const filter = new BloomFilter(28_755_176, 20);
const key = (index) => (index * Math.PI).toString(36);
let wrong = 0;
for (let index = 0; index < 1e6; index++) filter.add(key(index));
for (let index = 1e6; index < 1.1e6; index++) wrong += filter.test(key(index));
assert(wrong <= 3, `${wrong} false positives where 0.1 is expected`);
