import assert from "node:assert";
import filters from "bloom-filters";

const filter = filters.CountingBloomFilter.create(10_000, 0.01);
const keys = Array.from({ length: 10_000 }, (_, index) => `key ${index}`);
keys.forEach((key) => filter.add(key));
assert(!filter.has("absent"));
filter.remove("absent");
const lost = keys.filter((key) => !filter.has(key)).length;
assert(!lost, `one absent remove loses ${lost} of 10,000 keys`);
