import assert from "node:assert";
import filters from "bloom-filters";

const filter = filters.CuckooFilter.create(10_000, 0.01);
const keys = Array.from({ length: 10_000 }, (_, index) => `key ${index}`);
const held = keys.filter((key) => filter.add(key));
const lost = held.filter((key) => !filter.has(key)).length;
assert(!lost, `${lost} of ${held.length} accepted keys are lost`);
