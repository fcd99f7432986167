#!/usr/bin/env bash
# Tests the lab for Windows under Wine, or for ARM under qemu, against this machine's own build. It needs x86-64 Linux:
#
#     rustup target add x86_64-pc-windows-gnu aarch64-unknown-linux-gnu
#     apt-get install wine wine64 gcc-mingw-w64-x86-64 qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
#     [PENTALAB=PROGRAM] [PROFILE=dev] scripts/test-systems.sh windows|arm [PART...]
#
# The parts are tests, seeds, kills and engine. For ARM it needs Linux 6.7 or later.
set -euo pipefail
script=$(realpath "$0")
cd "$(dirname "$script")/.."
project=$PWD
system=${1:?expected windows or arm}
shift

# ARM programs start one another, so the kernel must hand them to qemu. That rule lives in a namespace of this script's own.
if [[ $system == arm && -z ${HAS_OWN_NAMESPACE:-} ]]; then
  HAS_OWN_NAMESPACE=1 exec unshare --map-root-user --mount "$script" arm "$@"
fi

native=$(realpath "${PENTALAB:-$(scripts/build-commit.sh)}")
built=$(realpath -m "${CARGO_TARGET_DIR:-target}")
profile=${PROFILE:-release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

set_up_arm() {
  target=aarch64-unknown-linux-gnu
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
  # An ordinary processor. The default one has every extension, and is slower to emulate.
  export QEMU_CPU=cortex-a72
  mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
  # At byte 18, an ELF file names its processor.
  printf '%s' ":arm:M:18:\xb7\x00::$(command -v qemu-aarch64):" >/proc/sys/fs/binfmt_misc/register
  program=$built/$target/${profile/dev/debug}/pentalab
  launcher=
}

set_up_windows() {
  target=x86_64-pc-windows-gnu
  # With random addresses, a process of Debian's Wine now and then fails to start.
  launcher="setarch --addr-no-randomize wine"
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$launcher WINEPREFIX=$built/wine WINEDEBUG=-all
  [[ -d $WINEPREFIX ]] || wineboot --init
  # Rust asks this library for random bytes, and Wine 8 lacks it.
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -x c -o "$library" - -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }
END
  program=$built/$target/${profile/dev/debug}/pentalab.exe
}

same() {
  diff "$2" "$3" >&2
  echo "ok: $1"
}

games_of() {
  "$native" export "$1" | grep -v '^\[Date'
}

# Of the run in a folder, which need not exist yet.
pairs_of() {
  ("$native" status "$1" --json 2>/dev/null || echo '  "pairs": 0') | sed -nE 's/^  "pairs": ([0-9]+).*/\1/p'
}

# Starts a run as a terminal would, and once it has played more pairs, signals its process group: SIGNAL RUN COMMAND...
interrupt() {
  local before
  before=$(pairs_of "$2")
  set -m
  "${@:3}" >/dev/null 2>>log &
  local job=$!
  set +m
  until (($(pairs_of "$2") > before)); do
    kill -0 $job
    sleep 0.1
  done
  kill "-$1" -- -$job
  wait $job 2>/dev/null || true
  "$native" status "$2" --json | grep '"state": "interrupted"' >/dev/null
}

tests() {
  (cd "$project" && cargo test --profile "$profile" --no-fail-fast --target "$target")
}

seeds() {
  "$project/scripts/seeded-runs.sh" "$native" >native.txt
  "$project/scripts/seeded-runs.sh" "$foreign" | tee foreign.txt
  same "a seed gives the same games and champions" native.txt foreign.txt
}

# The run changes systems at each kill.
kills() {
  local tune=(tune --depth 1 --max-pairs 6000 --seed 2 --threads 1)
  "$native" "${tune[@]}" --out steady >/dev/null 2>>log
  interrupt KILL rough "$foreign" "${tune[@]}" --out rough
  interrupt KILL rough "$foreign" resume rough
  interrupt KILL rough "$native" resume rough
  interrupt INT rough "$foreign" resume rough
  "$native" resume rough >/dev/null 2>>log
  same "a killed run resumes, on either system" <(games_of steady) <(games_of rough)
  same "it has the same champion" steady/champion.toml rough/champion.toml
}

engine() {
  local flags=(--depth 1 --plies 60 --adjudicate none --pairs 150 --seed 3)
  cp "$program" "./bot${program##*/pentalab}"
  "$native" match kaah origin "${flags[@]}" --out internal >/dev/null 2>>log
  interrupt INT external "$foreign" match 'uci:./bot engine --weights kaah' origin "${flags[@]}" --out external
  "$foreign" resume external >/dev/null 2>>log
  same "an external engine plays its match, and Ctrl-C forfeits no game" \
    <(games_of internal | grep -vE '^\[(Black|White)') <(games_of external | grep -vE '^\[(Black|White)')
}

case $system in
arm | windows) "set_up_$system" ;;
*) echo "expected windows or arm, found $system" >&2 && exit 2 ;;
esac
cargo test --no-run --profile "$profile" --target "$target"
cd "$work"
foreign=$work/foreign
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$launcher" "$program" >"$foreign"
chmod +x "$foreign"

(($#)) || set -- tests seeds kills engine
for part; do
  case $part in
  tests | seeds | kills | engine) "$part" ;;
  *) echo "there is no part $part" >&2 && exit 2 ;;
  esac
done
