#!/usr/bin/env bash
# Builds src/browser/engine.wasm.gz, which is kept in the repository so that users need no toolchain for it.
# It needs the target: rustup target add wasm32-unknown-unknown
#
# With --check it builds nothing, and fails if the module was built from other sources than these.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

module=src/browser/engine.wasm.gz
record=src/browser/engine.sha256
most_bytes=500000

# Of the module and all that goes into it: its sources but for tests, its profile and its dependencies' versions.
digest() {
  {
    find engine wasm "$module" scripts/build-engine.sh -type f -not -name 'test*.rs' -not -name oracle.rs -print0 |
      sort -z | xargs -0 sha256sum
    sed -n '/^\[profile\.wasm/,/^$/p' Cargo.toml
    cargo tree --locked -p pentalab-wasm --target wasm32-unknown-unknown -e normal --prefix none | cut -d' ' -f1,2 | sort -u
  } | sha256sum | cut -d' ' -f1
}

if [[ ${1:-} == --check ]]; then
  [[ $(digest) == "$(cat "$record")" ]] && exit
  echo "$module is stale: run scripts/build-engine.sh" >&2
  exit 1
fi

target=${CARGO_TARGET_DIR:-target}
export RUSTFLAGS="-C target-feature=+simd128 -C link-arg=--strip-all"
# The builder's own folders stay out of the module's messages.
for crates in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
  RUSTFLAGS+=" --remap-path-prefix=$crates=crates"
done
options=(--locked -p pentalab-wasm --target wasm32-unknown-unknown --profile wasm)
# Only this target compiles the 128-bit lanes.
cargo clippy "${options[@]}" -- -D warnings
cargo build "${options[@]}"
gzip -9n <"$target/wasm32-unknown-unknown/wasm/pentalab_wasm.wasm" >"$module"

bytes=$(wc -c <"$module")
echo "$module has $bytes bytes"
((bytes < most_bytes)) || {
  echo "expected under $most_bytes" >&2
  exit 1
}
digest >"$record"
