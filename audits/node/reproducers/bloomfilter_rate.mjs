import assert from "node:assert";
import { BloomFilter } from "bloomfilter";

const filter = BloomFilter.withTargetError(100, 1e-6);
const key = (index) => (index * Math.PI).toString(36);
let wrong = 0;
for (let index = 0; index < 100; index++) filter.add(key(index));
for (let index = 100; index < 1_000_100; index++) wrong += filter.test(key(index));
assert(wrong <= 3, `${wrong} false positives where 1 is expected`);
