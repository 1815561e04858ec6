import assert from "node:assert";
import { createRequire } from "node:module";

const Library = createRequire(import.meta.url)("bloom-filter");

const f = Library.create(1, 0.9);
f.insert(Buffer.from("0"));
assert(f.contains(Buffer.from("0")), "a held key is reported absent");
