import assert from "node:assert";
import { createRequire } from "node:module";

const CountingBloomFilter = createRequire(import.meta.url)("blumea").CountingBloomFilter;

const f = new CountingBloomFilter(4, 0.1);
f.insert("");
assert(f.find(""), "a held key is reported absent");
