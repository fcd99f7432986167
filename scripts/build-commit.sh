#!/usr/bin/env bash
# Prints the path of a release build: of COMMIT, or without one of the working tree as it is now.
# Builds of commits are kept under the target folder, so each is made once.
#
#     scripts/build-commit.sh [COMMIT]
set -euo pipefail
cd "$(dirname "$0")/.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

if (($# == 0)); then
  cargo build --release --locked >&2
  echo "$target/release/pentalab"
  exit
fi

commit=$(git rev-parse --verify --quiet --end-of-options "$1^{commit}") || {
  echo "$1 is no commit of this repository" >&2
  exit 2
}
kept=$target/commits/$commit
if [[ ! -x $kept ]]; then
  source=$(mktemp -d)
  trap 'rm -rf "$source"' EXIT
  # The files get the present time, so that cargo takes nothing over from another commit's build.
  git archive "$commit" | tar -x --touch -C "$source"
  (cd "$source" && CARGO_TARGET_DIR=$target/commits/build cargo build --release --locked >&2)
  mv "$target/commits/build/release/pentalab" "$kept"
fi
echo "$kept"
