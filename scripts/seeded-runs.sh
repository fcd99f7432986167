#!/usr/bin/env bash
# Prints the champions of a seeded `tune` and `learn`, and a checksum of their games. Every system must print the same.
#
#     scripts/seeded-runs.sh PENTALAB
set -euo pipefail
lab=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$lab" tune --depth 1 --max-pairs 1500 --seed 1 --out tune >/dev/null 2>&1
"$lab" learn --depth 1 --max-pairs 1200 --seed 1 --set learn.units=256 --out learn >/dev/null 2>&1
for run in tune learn; do
  "$lab" status $run --json | grep -E '^  "(champion_id|adoptions|games)"'
  "$lab" export $run | grep -v '^\[Date' | cksum
  "$lab" weights $run@candidate 2>/dev/null | cksum
done
