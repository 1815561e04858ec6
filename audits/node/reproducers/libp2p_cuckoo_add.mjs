import assert from "node:assert";
import { createHash } from "node:crypto";
import { CuckooFilter } from "@libp2p/utils/filters";

const filter = new CuckooFilter({ filterSize: 10_000 });
const key = (index) => createHash("md5").update(String(index)).digest("hex");
const keys = Array.from({ length: 9_000 }, (_, index) => key(index));
assert(keys.every((each) => filter.add(each)) && filter.reliable);
const lost = keys.filter((each) => !filter.has(each)).length;
assert(lost === 0, `${lost} of 9,000 keys are lost`);
