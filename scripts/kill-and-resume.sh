#!/usr/bin/env bash
# Kills runs of every kind at random moments and resumes them. After each kill the export must
# agree with the statistics, and a reproducible run must end as an undisturbed one does.
#
#     scripts/kill-and-resume.sh [KILLS [PROGRAM]]
set -euo pipefail
wanted=${1:-100}
lab=$(realpath "${2:-$(dirname "$0")/../target/release/pentalab}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
printf '[engines.own]\ncommand = "%s"\nargs = ["engine"]\n' "$lab" >engines.toml

# Each run, after whether it is reproducible. The study has timed games.
runs=(
  "yes match kaah origin --pairs 1500"
  "yes test texel texel,compac=70 --nodes 1000 --max-pairs 600"
  "yes tune --max-pairs 1500"
  "yes tune overnight --nodes 400 --plies 40 --max-pairs 2000"
  "yes tune labo-v4 --set tune.method=ladder --layout belgian --max-pairs 1200"
  "yes tune --game tablut --max-pairs 300"
  "yes match own,compac=99 origin --config engines.toml --pairs 400"
  "yes learn --max-pairs 1500 --depth 1"
  "yes discover --max-pairs 1500 --depth 1 --set discover.movetime=0"
  "yes rate origin kaah texel --pairs 300"
  "no tune --for 2s"
  "no kaah --max-pairs 500 --plies 16 --set study.movetime=1"
)

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

field() {
  "$lab" status rough --json | sed -n "s/^  \"$1\": \"\{0,1\}\([a-z0-9]*\).*/\1/p"
}

games() {
  "$lab" export "$1" 2>/dev/null | sed '/^\[Date/d'
}

# verify counts each phase's results again from its games.
check_agreement() {
  "$lab" verify rough >/dev/null || fail "$run does not verify"
  exported=$(games rough | awk '/^\[Event/ { count++ } END { print count + 0 }')
  # Most games for training are not kept.
  [[ $exported == "$(field games)" || $run == learn* || $run == discover* ]] || fail "$run: $exported games exported, $(field games) counted"
}

kills=0
for ((seed = 1; kills < wanted || seed <= ${#runs[@]}; seed++)); do
  read -r reproducible run <<<"${runs[(seed - 1) % ${#runs[@]}]} --seed $seed"
  read -ra words <<<"$run"
  rm -rf rough steady
  # Each life may be a little longer than the last, so that a run that starts slowly gets going too.
  most_ms=400
  until [[ -e rough/run.sqlite && $(field state) == finished ]]; do
    if [[ -e rough/run.sqlite ]]; then command=(resume rough); else command=("${words[@]}" --out rough); fi
    "$lab" "${command[@]}" --threads $((1 + RANDOM % 3)) >/dev/null 2>log &
    ms=$((RANDOM % (most_ms += 100)))
    sleep "$((ms / 1000)).$(printf %03d $((ms % 1000)))"
    kill -9 $! 2>/dev/null || true
    wait $! 2>/dev/null && status=0 || status=$?
    ((status == 0 || status == 137)) || fail "$run: $(cat log)"
    kills=$((kills + (status == 137)))
    [[ ! -e rough/run.sqlite ]] || check_agreement
  done
  if [[ $reproducible == yes ]]; then
    "$lab" resume rough >/dev/null 2>&1
    "$lab" "${words[@]}" --out steady >/dev/null 2>&1
    cmp -s <(games rough) <(games steady) || fail "$run: other games than an undisturbed run"
    [[ ! -e steady/champion.toml ]] || cmp -s {rough,steady}/champion.toml || fail "$run: another champion"
  fi
  echo "ok after $kills kills: $run"
done
