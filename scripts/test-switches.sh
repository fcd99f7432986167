#!/usr/bin/env bash
# Tests the selective search against itself with each switch off in turn.
#
#     scripts/test-switches.sh [SWITCH...]
set -euo pipefail
lab=$(dirname "$0")/../target/release/pentalab
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(($#)) || set -- table pvs killers history reductions futility late_pruning
for switch; do
  "$lab" test texel "texel,$switch=off" --nodes 100000 --elo1 20 --seed 2 --out "$work/$switch" 2>/dev/null |
    grep '^test '
done
