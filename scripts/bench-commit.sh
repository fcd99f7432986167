#!/usr/bin/env bash
# Prints the benchmark table of the working tree beside that of COMMIT. The two builds run in turn,
# on one thread, and each figure is the median of ROUNDS (3). Run nothing else meanwhile.
#
#     scripts/bench-commit.sh COMMIT [ROUNDS [GAME...]]
set -euo pipefail
export LC_ALL=C
scripts=$(dirname "$0")
commit=${1:?usage: bench-commit.sh COMMIT [ROUNDS [GAME...]]}
rounds=${2:-3}
games=("${@:3}")
((${#games[@]})) || games=(abalone tablut)

builds=("$("$scripts/build-commit.sh" "$commit")")
builds+=("$("$scripts/build-commit.sh")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Rows like those of `bench`, for a stored match of full games: BUILD GAME DEPTH PAIRS SEED
full_games() {
  local TIMEFORMAT='%U %S' player=origin seconds
  [[ $2 == abalone ]] && player=kaah
  rm -rf "$work/run"
  seconds=$({ time "$1" match $player origin --game "$2" --depth "$3" --pairs "$4" --seed "$5" \
    --adjudicate none --threads 1 --out "$work/run" >"$work/summary" 2>/dev/null; } 2>&1)
  awk -v depth="$3" -v pairs="$4" '{ print "full games at depth " depth "  " 2 * pairs / ($1 + $2) " a CPU-second" }' <<<"$seconds"
  awk -v depth="$3" '/plies a game/ { print "their length at depth " depth "  " $1 " plies" }' "$work/summary"
}

# Reads lines of a build's number, a label and a figure with its unit, parted by two spaces or more.
table() {
  awk -F '  +' -v commit="$commit" '
    function median(build, label,    count, sorted, i, j, value) {
      count = counts[build, label]
      for (i = 1; i <= count; i++) {
        value = values[build, label, i]
        for (j = i; j > 1 && sorted[j - 1] > value; j--) sorted[j] = sorted[j - 1]
        sorted[j] = value
      }
      return (sorted[int((count + 1) / 2)] + sorted[int(count / 2) + 1]) / 2
    }
    $2 ~ /^(code path|node count|engine signature)$/ { next }
    {
      if (!($2 in units)) labels[++rows] = $2
      units[$2] = $3
      sub(/^[0-9.]+ ?/, "", units[$2])
      values[$1, $2, ++counts[$1, $2]] = $3 + 0
    }
    END {
      printf "%-42s %10s %10s %6s\n", "", commit, "tree", "ratio"
      for (row = 1; row <= rows; row++) {
        old = median(0, labels[row])
        new = median(1, labels[row])
        ratio = old && new ? sprintf("%.2f", new / old) : "-"
        printf "%-42s %10.1f %10.1f %6s  %s\n", labels[row], old, new, ratio, units[labels[row]]
      }
    }'
}

for game in "${games[@]}"; do
  echo "$game"
  for ((round = 1; round <= rounds; round++)); do
    for build in 0 1; do
      {
        "${builds[build]}" bench --game "$game"
        full_games "${builds[build]}" "$game" 2 200 "$round"
        full_games "${builds[build]}" "$game" 4 10 "$round"
      } | sed "s/^/$build  /"
    done
  done | table
done
