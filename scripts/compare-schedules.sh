#!/usr/bin/env bash
# Tunes from origin with each schedule, budget and seed, and prints each champion's Elo against
# texel as CSV, measured in full games on fresh openings.
#
#     scripts/compare-schedules.sh ["BUDGETS" ["SEEDS"]]
set -euo pipefail
lab=$(dirname "$0")/../target/release/pentalab
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo schedule,pairs,seed,elo,elo_low,elo_high
for schedule in adaptive fishtest original; do
  for pairs in ${1:-1000 4000}; do
    for seed in ${2:-1 2 3}; do
      run=$work/$schedule-$pairs-$seed
      "$lab" tune --set spsa.schedule=$schedule --max-pairs "$pairs" --seed "$seed" --out "$run" >/dev/null 2>&1
      "$lab" match "$run" texel --pairs 500 --adjudicate none --seed $((seed + 1000)) --out "$run-match" >/dev/null 2>&1
      echo "$schedule,$pairs,$seed,$(tail -n 1 "$run-match/tests.csv" | cut -d, -f12-14)"
    done
  done
done
