#!/usr/bin/env bash
# Counts the instructions that a node of a search takes on ARM, by each code path. An emulator's times would mean nothing.
# It needs qemu, and a release build for ARM, such as `scripts/test-systems.sh arm` leaves.
#
#     scripts/count-instructions.sh PROGRAM [PLAYER]
set -euo pipefail
program=${1:?expected the lab, built for ARM}
player=${2:-learned}
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_CPU=cortex-a72
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints a search's nodes and the whole program's instructions: PATH NODES
# qemu lists each block of code when it first meets it, and names the block by its address whenever it runs.
count() {
  printf 'position startpos\ngo nodes %s\n' "$2" |
    PENTALAB_CODE_PATH=$1 qemu-aarch64 -d in_asm,exec,nochain "$program" engine --weights "$player" 2>&1 >"$work/answer" |
    awk -F/ '
      /^Trace/ { if (listed) size[$2] = listed; listed = 0; total += size[$2] }
      /^0x/ { listed++ }
      END { printf "%.0f\n", total }' >"$work/total"
  echo "$(sed -nE 's/.* nodes ([0-9]+).*/\1/p' "$work/answer" | tail -1) $(cat "$work/total")"
}

for path in neon portable; do
  # The short search is taken from the long one, so that starting the program does not count.
  read -r few_nodes few_instructions < <(count $path 1)
  read -r nodes instructions < <(count $path 100000)
  echo "$path: $(((instructions - few_instructions) / (nodes - few_nodes))) instructions a node"
done
