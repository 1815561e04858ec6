#!/usr/bin/env bash
# Builds the fuzz targets into $OUT. ClusterFuzzLite runs it in the repository's root.
# Its arguments go to `cargo fuzz build`.
set -euo pipefail

for target in differential audit policies parsers; do
  cargo fuzz build --release --debug-assertions --target-dir target "$@" "$target"
  cp "target/x86_64-unknown-linux-gnu/release/$target" "$OUT/"
done
cp fuzz/parsers.dict "$OUT/"
# Case files are good seeds for their own parser.
python3 -m zipfile -c "$OUT/parsers_seed_corpus.zip" corpus/contract/{fault,item}-*.json
