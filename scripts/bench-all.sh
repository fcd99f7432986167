#!/usr/bin/env bash
# Times every command, the exported engine and the library, each on a small seeded input and on one ten times the size.
# With BASELINE, the two programs run each case in turn, and the table gives the ratio of their CPU times.
#
#     cargo build --release --bins --examples
#     scripts/bench-all.sh PROGRAM [BASELINE]
#
# It needs GNU time. The library is `examples/othello` beside each program, the exported engine needs node,
# and `worker` needs nats-server. A case whose program is missing is marked in the table.
set -euo pipefail
export LC_ALL=C PATH="$PATH:/usr/sbin"
: "${1:?usage: bench-all.sh PROGRAM [BASELINE]}"
programs=()
for program in "${@:1:2}"; do
  programs+=("$(realpath "$program")")
done
gnu_time=$(type -P gtime || type -P time) || { echo "bench-all.sh needs GNU time" >&2; exit 1; }

work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
touch "$work/input"
has_failed=

# Runs a command in the current folder, and leaves its figures and output there.
timed() {
  "$gnu_time" -q -o figures -f '%e %U %S %M' "$@" <"$work/input" >output 2>errors
}

# Each of these runs one case for the program in $program.
lab() {
  timed "$program" "$@"
}

# For the commands that take a seed and threads.
start() {
  lab "$@" --seed 1 --threads 2
}

library() {
  local program=${program%/*}/examples/othello
  [[ -x $program ]] || return 127
  start "$@"
}

exported() {
  command -v node >/dev/null || return 127
  "$program" weights learned --format engine >engine.js
  timed node engine.js
}

# Times the worker, while a match with these flags keeps it busy.
worker() {
  [[ -n $server ]] || return 127
  # shellcheck disable=SC2016 # The inner shell expands these.
  timed bash -c 'echo $$ >worker.pid; exec "$@"' worker "$program" worker --cluster "$url" --threads 2 &
  local timer=$! status=0
  "$program" match kaah origin --seed 1 --cluster "$url" "$@" >/dev/null 2>&1 || status=$?
  kill "$(<worker.pid)"
  wait "$timer" || true
  return "$status"
}

# Adds a line to the figures for each program: NAME COMMAND...
measure() {
  local name=$1 index program status
  shift
  for index in "${!programs[@]}"; do
    program=${programs[index]}
    mkdir -p "$work/$index/$size"
    cd "$work/$index/$size"
    status=0
    "$@" || status=$?
    if ((status == 0)); then
      echo "$name|$index|$size|$(<figures)"
    elif ((status == 127)); then
      echo "$name|$index|$size|missing"
    else
      echo "$name|$index|$size|failed"
      echo "$name failed for $program: $(tail -n 3 errors)" >&2
      has_failed=yes
    fi >>"$work/figures"
  done
}

# Keeps the last case's output as the input of later ones.
keep_output() {
  local index
  for index in "${!programs[@]}"; do
    mv "$work/$index/$size/output" "$work/$index/$size/$1"
  done
}

start_server() {
  command -v nats-server >/dev/null || return 0
  nats-server --addr 127.0.0.1 --port -1 --jetstream --store_dir "$work/nats" --ports_file_dir "$work" 2>/dev/null &
  server=$!
  for _ in {1..100}; do
    url=$(grep -ohs 'nats://[0-9.:]*' "$work"/*.ports) && return
    sleep 0.1
  done
}

runs_that_play() {
  measure match start match kaah origin --pairs $((200 * size)) --depth 2 --adjudicate none --out match
  measure test start test kaah,compac=51 kaah --elo1 1 --max-pairs $((200 * size)) --depth 2 --out test
  measure rate start rate best16 texel kaah origin --pairs $((30 * size)) --depth 2 --out rate
  measure tune start tune --max-pairs $((600 * size)) --depth 2 --out tune
  measure resume lab resume tune --max-pairs $((900 * size)) --threads 2
  measure measure lab measure tune --pairs $((100 * size)) --against kaah --threads 2
  measure audit start audit tune --games $((100 * size))
  measure study start study billesAmies sumito32 --max-pairs $((300 * size)) --depth 1 --out study
  measure kaah start kaah --max-pairs $((300 * size)) --depth 1 --out kaah
  measure learn start learn --max-pairs $((150 * size)) --depth 1 --out learn
  measure discover start discover --max-pairs $((300 * size)) --depth 1 --out discover
  measure "book grow" start book grow belgian --max-positions $((20 * size)) --nodes 20000 --out grown
  measure worker worker --pairs $((200 * size)) --depth 2 --out cluster
  measure "library (Othello)" library match origin,corners=100 origin --pairs $((50 * size)) --depth 2 --out othello
}

readers_of_games() {
  measure status lab status tune
  measure runs lab runs .
  measure report lab report tune
  measure weights lab weights tune
  measure play lab play tune --out play.html
  measure games lab games tune --limit $((1000 * size))
  measure "export positions" lab export match --format positions --terms --limit $((100 * size))
  measure "export for review" lab export match --limit "$size"
  keep_output few.apgn
  measure export lab export match
  keep_output games.apgn
  measure "verify a run" lab verify match
  measure "verify a file" lab verify games.apgn
  measure "replay of a run" lab replay match $((400 * size))
  measure "replay of a file" lab replay games.apgn $((400 * size))
  measure review lab review few.apgn --name kaah --nodes 2000
  measure fit lab fit games.apgn --seed 1
  measure "book build" lab book build games.apgn --min-games 1 --out games.book
  measure "book probe" lab book probe games.book belgian
}

single_positions() {
  measure analyze lab analyze belgian --nodes $((1000000 * size)) --threads 1
  # A ply multiplies Abalone's count by about sixty, and Tablut's by more, so this counts chess, at about twenty.
  measure perft lab perft --game chess standard $((size == 1 ? 4 : 5))
  measure sprt lab sprt $((10 * size)) $((40 * size)) $((100 * size)) $((55 * size)) $((14 * size))
  measure simulate lab simulate --elo 5 --runs $((200 * size)) --seed 1
  # Each `position` waits for the search before it, so the whole dialogue can be written first.
  for _ in $(seq $((10 * size))); do
    printf 'ucinewgame\nposition fen belgian\ngo nodes 50000\n'
  done >"$work/input"
  measure engine lab engine --weights learned
  measure "exported engine" exported
  : >"$work/input"
}

without_a_size() {
  measure eval lab eval belgian --weights kaah
  measure criteria lab criteria anglesDeTriangles
  measure init lab init
  measure completions lab completions bash
  measure bench lab bench
}

table() {
  awk -F '|' -v has_baseline=$((${#programs[@]} > 1)) '
    function figures(key) {
      if (key in cpu) return sprintf("%7.2f %7.2f %6.0f", wall[key], cpu[key], memory[key])
      return sprintf("%22s", key in text ? text[key] : "-")
    }
    # Below a twentieth of a second, the clock is too coarse for a ratio.
    function ratio(one, other) {
      return one in cpu && other in cpu && cpu[other] >= 0.05 ? sprintf("%.2f", cpu[one] / cpu[other]) : "-"
    }
    !($1 in is_listed) { is_listed[$1]; names[++count] = $1 }
    {
      key = $1 SUBSEP $2 SUBSEP $3
      text[key] = $4
      if (split($4, parts, " ") == 4) { wall[key] = parts[1]; cpu[key] = parts[2] + parts[3]; memory[key] = parts[4] / 1024 }
    }
    END {
      units = sprintf("%7s %7s %6s", "wall s", "CPU s", "MiB")
      printf "%-18s %22s  %22s  %7s%s\n", "", "small", "ten times", "CPU", has_baseline ? "   CPU / baseline" : ""
      printf "%-18s %s  %s  %7s%s\n", "", units, units, "growth", has_baseline ? "   small    large" : ""
      for (row = 1; row <= count; row++) {
        name = names[row]
        small = name SUBSEP 0 SUBSEP 1
        large = name SUBSEP 0 SUBSEP 10
        printf "%-18s %s  %s  %7s", name, figures(small), figures(large), ratio(large, small)
        if (has_baseline) printf " %7s  %7s", ratio(small, name SUBSEP 1 SUBSEP 1), ratio(large, name SUBSEP 1 SUBSEP 10)
        print ""
      }
    }' "$work/figures"
}

start_server
for size in 1 10; do
  runs_that_play
  readers_of_games
  single_positions
done
size=1
without_a_size
table
[[ -z $has_failed ]]
