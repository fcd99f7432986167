#!/usr/bin/env bash
# Kills runs of every kind at random moments and resumes them. After each kill the export must
# agree with the statistics, and a reproducible run must end as an undisturbed one does.
# It needs Linux and nats-server.
#
#     scripts/kill-and-resume.sh [KILLS [PROGRAM]]
set -euo pipefail
wanted=${1:-100}
project=$(realpath "$(dirname "$0")/..")
lab=$(realpath "${2:-$project/target/release/pentalab}")
work=$(mktemp -d)
servants=()
trap 'kill "${servants[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT
cd "$work"
printf '[engines.own]\ncommand = "%s"\nargs = ["engine"]\n' "$lab" >engines.toml

# Each run, after how it is treated. One with timed games cannot be compared with an undisturbed
# one, and a migration names a run of format 1.
runs=(
  "plain match kaah origin --pairs 500"
  "plain test texel texel,compac=70 --nodes 1000 --max-pairs 200"
  "plain tune --max-pairs 600"
  "plain tune overnight --nodes 400 --adjudicate classic --plies 40 --max-pairs 1000"
  "plain tune labo-v4 --set tune.method=ladder --layout belgian --max-pairs 800"
  "plain tune --game tablut --max-pairs 100"
  "plain match own,compac=99 origin --config engines.toml --pairs 100"
  "plain learn --max-pairs 1500 --depth 1"
  "plain discover --max-pairs 1500 --depth 1 --max-criteria 3 --set discover.movetime=0"
  "plain rate origin kaah texel --pairs 150"
  "cluster tune --max-pairs 500"
  "migration tune"
  "migration ladder"
  "timed tune --for 2s"
  "timed study sumito32 --max-pairs 600 --depth 1 --plies 30"
  "timed kaah --max-pairs 500 --plies 16 --set study.movetime=1"
)

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

start_cluster() {
  PATH=$PATH:/usr/sbin nats-server -js -a 127.0.0.1 -p -1 -sd nats --ports_file_dir . 2>nats.log &
  servants+=($!)
  until url=$(grep -ohs 'nats://[0-9.:]*' ./*.ports); do
    kill -0 $! || fail "no server: $(cat nats.log)"
    sleep 0.1
  done
  "$lab" worker --cluster "$url" --threads 1 2>/dev/null &
  servants+=($!)
}

field() {
  "$lab" status rough --json | sed -n "s/^  \"$1\": \"\{0,1\}\([a-z0-9]*\).*/\1/p"
}

games() {
  "$lab" export "$1" 2>/dev/null | sed '/^\[Date/d'
}

trains() {
  [[ $run == learn* || $run == discover* ]]
}

# verify counts each phase's results again from its games.
check_agreement() {
  "$lab" verify rough >/dev/null || fail "$run does not verify"
  exported=$(games rough | awk '/^\[Event/ { count++ } END { print count + 0 }')
  # Most games for training are not kept.
  [[ $exported == "$(field games)" ]] || trains || fail "$run: $exported games exported, $(field games) counted"
}

# Threads named "fitter" work only in training and in the search for criteria.
is_computing() {
  local task stat
  for task in /proc/"$1"/task/*; do
    read -r stat 2>/dev/null <"$task/stat" && [[ $stat == *"(fitter) R"* ]] && return 0
  done
  return 1
}

# Starts or resumes the run, and kills it within $most_ms.
live_once() {
  local command=(resume rough) ms=$((RANDOM % most_ms)) place=play status=0 tries
  [[ -e rough/run.sqlite ]] || command=("${words[@]}" --out rough)
  [[ $treatment != cluster ]] || command+=(--cluster "$url")
  "$lab" "${command[@]}" --threads $((1 + RANDOM % 3)) >/dev/null 2>log &
  sleep "$((ms / 1000)).$(printf %03d $((ms % 1000)))"
  # A step of training is short, so a kill waits a little for one.
  if trains; then
    for ((tries = 0; tries < 500; tries++)); do
      is_computing $! && place=training && break
    done
  fi
  kill -9 $! 2>/dev/null || true
  wait $! 2>/dev/null || status=$?
  ((status == 0 || status == 137)) || fail "$run: $(cat log)"
  [[ $place != training || $(tail -n 1 log) != searching* ]] || place=fitting
  ((status == 0)) || ((++kills, ++landed[$place]))
}

start_cluster
kills=0
declare -A landed=([play]=0 [training]=0 [fitting]=0)
for ((seed = 1; kills < wanted || seed <= ${#runs[@]}; seed++)); do
  read -r treatment run <<<"${runs[(seed - 1) % ${#runs[@]}]}"
  read -ra words <<<"$run --seed $seed"
  rm -rf rough steady
  most_ms=400
  if [[ $treatment == migration ]]; then
    for copy in rough steady; do install -D -m 644 "$project/tests/fixtures/v1/$run.sqlite" $copy/run.sqlite; done
    most_ms=20
  fi
  until [[ -e rough/run.sqlite && $(field state) == finished ]]; do
    live_once
    # Each life may be a little longer than the last, so that a run that starts slowly gets going too.
    most_ms=$((most_ms * 11 / 10))
    [[ ! -e rough/run.sqlite ]] || check_agreement
  done
  if [[ $treatment != timed ]]; then
    "$lab" resume rough >/dev/null 2>&1
    if [[ -e steady ]]; then words=(resume steady); else words+=(--out steady); fi
    "$lab" "${words[@]}" >/dev/null 2>&1
    cmp -s <(games rough) <(games steady) || fail "$run: other games than an undisturbed run"
    [[ ! -e steady/champion.toml ]] || cmp -s {rough,steady}/champion.toml || fail "$run: another champion"
  fi
  echo "ok after $kills kills: $treatment $run"
done
echo "$kills kills, ${landed[training]} of them in training and ${landed[fitting]} in fitting"
((landed[training] && landed[fitting])) || fail "no kill landed in training, or none in fitting"
