#!/usr/bin/env bash
# Plays the working tree's engine against that of COMMIT, in full games at 20 ms a move.
# It is a GSPRT, or with --pairs a match. Other flags go to `pentalab test` or `pentalab match`.
#
#     scripts/play-commit.sh COMMIT [--game GAME] [--weights PLAYER] [--old-weights PLAYER] [FLAG...]
#
# Both engines load PLAYER, which is `learned` by default. --old-weights gives the commit's engine another.
set -euo pipefail
scripts=$(dirname "$0")
commit=${1:?usage: play-commit.sh COMMIT [--game GAME] [--weights PLAYER] [--old-weights PLAYER] [FLAG...]}
shift

kind="test"
game=abalone
weights=learned
old_weights=
limit=(--movetime 20)
ending=(--adjudicate none)
flags=()
while (($#)); do
  [[ $1 == --*=* ]] && set -- "${1%%=*}" "${1#*=}" "${@:2}"
  case $1 in
  --game) game=${2:?--game needs a value} && shift ;;
  --weights) weights=${2:?--weights needs a value} && shift ;;
  --old-weights) old_weights=${2:?--old-weights needs a value} && shift ;;
  --pairs) kind=match && flags+=("$1") ;;
  --depth | --nodes | --movetime | --tc) limit=() && flags+=("$1") ;;
  --adjudicate) ending=() && flags+=("$1") ;;
  *) flags+=("$1") ;;
  esac
  shift
done

old=$("$scripts/build-commit.sh" "$commit")
built=$("$scripts/build-commit.sh")
# A copy, so that the run can go on, and resume, while the tree is built again.
new=$(dirname "$old")/tree-$(cksum <"$built" | cut -d' ' -f1)
[[ -e $new ]] || cp "$built" "$new"

# Text as a string of TOML.
quoted() {
  local escaped=${1//\\/\\\\}
  echo "\"${escaped//\"/\\\"}\""
}

engine() {
  echo "[engines.$1]"
  echo "command = $(quoted "$2")"
  echo "args = [\"engine\", \"--game\", $(quoted "$game"), \"--weights\", $(quoted "$3")]"
}

config=$(mktemp --suffix .toml)
trap 'rm -f "$config"' EXIT
{
  engine new "$new" "$weights"
  engine old "$old" "${old_weights:-$weights}"
} >"$config"
"$new" "$kind" new old --config "$config" --game "$game" "${limit[@]}" "${ending[@]}" "${flags[@]}"
