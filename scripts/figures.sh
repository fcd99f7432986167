#!/usr/bin/env bash
# Measures the figures of docs/figures.md, and prints each under its command. Every Elo is from full games.
# Run nothing else meanwhile. The part `learn` takes four hours, and the others half an hour together.
#
#     [PENTALAB=PROGRAM] [KEEP=FOLDER] scripts/figures.sh [PART...]
#
# The parts are players, tuning, kaah, verdicts, learn, speed and browser. Some need node.
set -euo pipefail
export LC_ALL=C
project=$(cd "$(dirname "$0")/.." && pwd)
lab=$(realpath "${PENTALAB:-$("$project/scripts/build-commit.sh")}")
oriented=$project/results/reference/oriented.network
work=${KEEP:-$(mktemp -d)}
[[ -n ${KEEP:-} ]] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
cd "$work"
cp -r "$project/examples" .

# Runs a command of the lab, and shows its answer and any lines that match a pattern: PATTERN WORD...
show() {
  echo "\$ pentalab ${*:2}" | sed "s|$project/||g"
  "$lab" "${@:2}" 2>progress.log | sed -nE "1{p;d}; /$1/p" | sed "s|$project/||g; s/^/  /"
}

run() {
  show '^finished' "$@"
}

# No run here has the seed of these matches, so their openings are fresh.
match() {
  show '^by side' match "$@" --adjudicate none --seed 2027
}

players() {
  match best16 texel --movetime 5 --pairs 30
  match discovered best16 --movetime 5 --pairs 30
  match learned discovered --movetime 5 --pairs 30
}

tuning() {
  local engine='uci:node examples/adapter.js examples/small-engine.js'
  run tune --weights "$engine" --only center,friends,edge --depth 1 --for 90s --threads 1 --seed 1 --out results/night
  match "$engine,weights=results/night" "$engine" --depth 1 --pairs 100
  run tune --seed 1 --out results/quick
  match results/quick texel --pairs 500
}

kaah() {
  show . kaah --for 2m --threads 1 --seed 1 --out results/kaah
  for seed in 21 22 23; do
    run kaah --for 2m --threads 1 --seed $seed
  done
}

verdicts() {
  local rule words
  while read -ra words; do
    for rule in none consensus; do
      show 'plies a game' match "${words[@]}" --pairs 3000 --adjudicate $rule --seed 2027
    done
  done <<<"best16 texel
best16 texel --layout standard
kaah origin"
}

learn() {
  run learn --for 10m --threads 1 --seed 1 --out network
  run resume network --for 30m
  cp network/champion.network half-hour.network
  run resume network --for 75m
  run resume network --for 2h
  cat network/elo.csv
  match learned half-hour.network --pairs 1500
  match learned half-hour.network --movetime 20 --pairs 100
  match learned "$oriented" --movetime 20 --pairs 300
  match learned "$oriented" --movetime 200 --pairs 10
  for layout in german_daisy standard dutch_daisy swiss_daisy; do
    match learned "$oriented" --movetime 2 --pairs 40 --layout $layout
  done
  "$lab" weights learned --format engine --out engine.js
  "$lab" weights "$oriented" --format engine --out oriented.js
  match 'uci:node engine.js' 'uci:node oriented.js' --movetime 10 --pairs 30
}

speed() {
  show . bench
  show . bench --game tablut
}

browser() {
  node "$project/scripts/bench-engine.js" "$lab" 3
  node "$project/scripts/measure-levels.js" "$lab" 30
}

(($#)) || set -- players tuning kaah verdicts learn speed browser
for part; do
  echo "## $part"
  case $part in
  players | tuning | kaah | verdicts | learn | speed | browser) "$part" ;;
  *) echo "there is no part $part" >&2 && exit 2 ;;
  esac
done
