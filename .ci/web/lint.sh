#!/usr/bin/env bash
# Run by `npm run lint`, from the top of the repository.
set -euo pipefail

eslint --config .ci/web/eslint.config.mjs src tests scripts examples
stylelint --config .ci/web/stylelint.json src/report/templates/page.css

# The files of one call share one scope, as they do where they run.
check() {
  tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module commonjs --lib es2022,dom,dom.iterable "$@"
}
with_node=(--typeRoots .ci/web/node_modules/@types)
check src/report/templates/{board,replay-graph,replay,findings,live}.js
check src/report/templates/{board,book}.js
check src/report/templates/{board,play/*}.js src/browser/engine.d.ts
check "${with_node[@]}" src/browser/{exported.d.ts,module.js,evaluate.js}
check "${with_node[@]}" examples/{adapter,small-engine}.js
check src/browser/{abalassembly.d.ts,abalassembly.js,abalassembly-weights.js,engine.d.ts}
# TypeScript takes a script that sets `module.exports` for a module, so these are checked as the one file that they become.
joined=src/browser/joined.js
trap 'rm "$joined"' EXIT
cat src/browser/{module,engine,within-worker,worker,node}.js >"$joined"
check "${with_node[@]}" src/browser/exported.d.ts "$joined"
