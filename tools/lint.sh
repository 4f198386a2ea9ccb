#!/usr/bin/env bash
# Checks the format and style of all code. Use it through `./run lint`, which installs the tools.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files --cached --others --exclude-standard --deduplicate -- "$@" | xargs -r ls -d 2>/dev/null || true; }
mapfile -t cpp < <(files '*.cpp' '*.h')
mapfile -t web < <(files '*.js' '*.css' services/frontend/web/index.html)
mapfile -t scripts < <(files '*.sh' run .ci/run)

if [ "${1:-}" = --fix ]; then
  clang-format-19 -i "${cpp[@]}"
  npx prettier --log-level warn --write "${web[@]}"
fi
clang-format-19 --dry-run --Werror "${cpp[@]}"
npx prettier --log-level warn --check "${web[@]}"
npx eslint .
npx tsc -p tsconfig.json
shellcheck -x "${scripts[@]}"
node tools/check_includes.js

cmake --preset release -B build-lint -DPB_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON --log-level=WARNING >/dev/null
node tools/tidy.js build-lint
