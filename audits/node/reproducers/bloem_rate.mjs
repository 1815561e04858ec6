import assert from "node:assert";
import bloem from "bloem";

const filter = new bloem.ScalingBloem(0.01, { initial_capacity: 100 });
const key = (index) => Buffer.from((index * Math.PI).toString(36));
let wrong = 0;
for (let index = 0; index < 10_000; index++) filter.add(key(index));
for (let index = 10_000; index < 30_000; index++) wrong += filter.has(key(index));
assert(wrong <= 300, `${wrong} false positives where 200 are expected`);
