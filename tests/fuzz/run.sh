#!/usr/bin/env bash
# Runs each fuzzer for $1 seconds. Use it through `./run fuzz`. What they learn and find stays in build-fuzz.
set -euo pipefail
cd "$(dirname "$0")/../../build-fuzz"

for seeds in ../tests/fuzz/seeds/*; do basename "$seeds"; done | xargs -P "$(nproc)" -I NAME sh -c "
  mkdir -p corpus/NAME
  ./fuzz_NAME -max_total_time=$1 -max_len=8192 -timeout=10 -artifact_prefix=NAME- corpus/NAME ../tests/fuzz/seeds/NAME \
    2>NAME.log || { tail -n 40 NAME.log; exit 1; }
  echo NAME: \$(tail -n 1 NAME.log)"
