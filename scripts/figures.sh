#!/usr/bin/env bash
# Measures the figures of docs/figures.md, and prints each under its command. Every Elo is from full games.
# All parts take about four hours on two cores. Run nothing else meanwhile.
#
#     [PENTALAB=PROGRAM] [KEEP=FOLDER] scripts/figures.sh [PART...]
#
# The parts are players, criteria, book, tuning, teacher, learn, discover, verdicts and speed.
# The last needs node, and teacher also toga2 and stockfish on the path.
set -euo pipefail
export LC_ALL=C
project=$(cd "$(dirname "$0")/.." && pwd)
lab=$(realpath "${PENTALAB:-$("$project/scripts/build-commit.sh")}")
oriented=$project/results/reference/oriented.network
work=${KEEP:-$(mktemp -d)}
[[ -n ${KEEP:-} ]] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
cd "$work"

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
  show '^Black won|^White won' match "$@" --adjudicate none --seed 2027
}

# Like `run`, and then the peak memory and the size of its folder: FOLDER WORD...
weigh() {
  local peak=0 now
  run "${@:2}" --out "$1" &
  local job=$!
  while kill -0 $job 2>/dev/null; do
    now=$(ps -C "$(basename "$lab")" -o rss= | sort -n | tail -n 1) || true
    ((${now:-0} > peak)) && peak=$((now))
    sleep 1
  done
  wait $job
  echo "  memory $((peak / 1000)) MB, folder $(du -s --block-size=1MB "$1" | cut -f1) MB"
}

players() {
  match discovered best16 --movetime 5 --pairs 300
  match learned discovered --movetime 5 --pairs 25
  match discovered best16 --layout standard --nodes 20000 --pairs 100
  match "$project/results/reference/library/champion.toml" best16 --movetime 5 --pairs 50
  match learned origin --game tablut --movetime 5 --pairs 50
}

# The usual seed has had a part in choosing these criteria.
criteria() {
  for twin in "$project"/results/reference/twins/*.toml; do
    run match discovered "$twin" --pairs 5000 --adjudicate none --seed 2029
  done
}

book() {
  run book grow belgian --weights "$oriented" --for 10m --out daisy
  run match learned,book=daisy learned --movetime 5 --pairs 400 --adjudicate none --seed 1
}

tuning() {
  run tune --seed 1 --out quick
  match quick texel --pairs 500
  run tune --target abalassembly --seed 1 --out home
  match home texel --pairs 500
  for schedule in adaptive fishtest original; do
    run tune --set spsa.schedule=$schedule --max-pairs 4000 --seed 1 --out $schedule
    match $schedule texel --pairs 500
  done
  run kaah --for 1m --adjudicate none --seed 1 --out kaah-study
}

learn() {
  weigh network learn --for 10m --threads 1 --seed 1
  match network "$oriented" --movetime 5 --pairs 70
  run resume network --for 30m
  match network "$oriented" --movetime 20 --pairs 40
  run resume network --for 75m
  match learned "$oriented" --movetime 20 --pairs 140
  for layout in german_daisy standard dutch_daisy swiss_daisy; do
    match learned "$oriented" --movetime 2 --pairs 40 --layout $layout
  done
}

discover() {
  weigh night discover --for 10m --seed 1
  match night best16 --movetime 5 --pairs 50
  match night/players/best-5.toml best16 --movetime 5 --pairs 50
}

# Writes Toga II's five options with these starts: FILE VALUE...
toga_start() {
  printf 'Piece Activity,%s\nPassed Pawns,%s\nPiece Square Activity,%s\nKing Safety,%s\nPawn Structure,%s\n' "${@:2}" | sed 's/$/,0,400,40,0.02/' >"$1"
}

teacher() {
  local cases=$project/tests/data/cases seed start
  local night=(--weights "uci:node $cases/habits.js slow $lab engine" --parameters "$cases/sixteen-weights.txt" --depth 2 --for 144s --threads 4)
  toga_start damaged 10 10 350 350 350
  toga_start reversed 300 380 0 0 20
  toga_start defaults 100 100 100 100 100
  for seed in 41 42 43; do
    run tune "${night[@]}" --teacher "$oriented" --seed $((seed + 10)) --out night$seed
    match "uci:$lab engine,weights=night$seed" best16 --pairs 1000
    run tune "${night[@]}" --teacher none --seed $seed --out untaught$seed
    match "uci:$lab engine,weights=untaught$seed@candidate" best16 --pairs 300
    for start in damaged reversed defaults; do
      run tune --game chess --weights uci:toga2 --parameters $start --teacher uci:stockfish --depth 4 --for 5m --threads 1 --seed $seed --out $start$seed
      match "uci:toga2,Hash=4,weights=$start$seed" uci:toga2,Hash=4 --game chess --depth 4 --pairs 200
    done
  done
}

verdicts() {
  local rule words
  while read -ra words; do
    for rule in none consensus; do
      show 'plies a game' match "${words[@]}" --pairs 3000 --adjudicate $rule --seed 2027
    done
  done <<<"best16 texel
kaah origin
best16 texel --layout standard
discovered best16
texel origin --layout german_daisy
origin,pawnsEaten=200,pawnsLost=200 origin --game tablut"
}

speed() {
  show . bench
  show . bench --game tablut
  for threads in 1 2 1 2; do
    run match kaah origin --pairs 1500 --adjudicate none --seed 2027 --threads $threads
  done
  node "$project/scripts/bench-engine.js" "$lab" 5
  "$lab" weights learned --format engine >engine.js 2>/dev/null
  "$lab" weights "$oriented" --format engine >oriented.js 2>/dev/null
  match 'uci:node engine.js' 'uci:node oriented.js' --movetime 10 --pairs 30
  node "$project/scripts/measure-levels.js" "$lab" 30
}

(($#)) || set -- players criteria book tuning teacher learn discover verdicts speed
for part; do
  echo "## $part"
  case $part in
  players | criteria | book | tuning | teacher | learn | discover | verdicts | speed) "$part" ;;
  *) echo "there is no part $part" >&2 && exit 2 ;;
  esac
done
