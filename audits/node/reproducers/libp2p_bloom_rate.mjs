import assert from "node:assert";
import { createBloomFilter } from "@libp2p/utils/filters";

const filter = createBloomFilter(1_000, 0.01);
const key = (index) => String(index);
let wrong = 0;
for (let index = 0; index < 1_000; index++) filter.add(key(index));
for (let index = 1_000; index < 11_000; index++) wrong += filter.has(key(index));
assert(wrong <= 150, `${wrong} false positives where 100 are expected`);
