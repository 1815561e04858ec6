import assert from "node:assert";
import jsbloom from "@duckduckgo/jsbloom";

const filter = jsbloom.filter(10_000, 0.01);
const key = (index) => (index * Math.PI).toString(36);
let wrong = 0;
for (let index = 0; index < 10_000; index++) filter.addEntry(key(index));
for (let index = 10_000; index < 60_000; index++) wrong += filter.checkEntry(key(index));
assert(wrong <= 750, `${wrong} false positives where 500 are expected`);
