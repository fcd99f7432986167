#!/usr/bin/env bash
# Tests the selective search against itself with each switch off in turn, in full games at equal time.
#
#     [MOVETIME=1] [PAIRS=450] scripts/test-switches.sh [SWITCH...]
set -euo pipefail
lab=$("$(dirname "$0")/build-commit.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(($#)) || set -- table pvs killers aspiration learned_order reductions futility late_pruning
for switch; do
  "$lab" test learned "learned,$switch=off" --movetime "${MOVETIME:-1}" --adjudicate none --elo1 20 --seed 2 \
    --max-pairs "${PAIRS:-450}" --out "$work/$switch" 2>/dev/null | grep '^test '
done
