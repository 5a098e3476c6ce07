#!/usr/bin/env bash
# Runs the `sh` blocks of the README and docs in a scratch folder, but for lines that call make, a scheduler or
# the whole quick reproduction. Each bold number in the lab's answers must be in the output of its exercise.
#
#   tests/docs.sh build
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."
source=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH=$build:$build/examples:$PATH

# run_blocks PAGE: each block's output goes to out-<the number of its heading>.
run_blocks() {
  mkdir -p "$work/$1/results" && cd "$work/$1"
  cp -R "$source/results/published" results/
  ln -s "$source/docs" docs
  ln -s "$build" build
  awk '/^## / { n = $2 + 0 } /^```/ { on = $0 == "```sh"; print on ? "exec >> out-" n + 0 : ""; next }
       on && !/^(make|sbatch|parallel) |--quick/' "$source/$1" > script
  bash -e script 2> log || { cat log; echo "FAILED: a command in $1"; exit 1; }
  echo "$1 runs"
}

run_blocks docs/lab.md &
lab=$!
for page in README.md docs/*.md; do
  [[ $page == docs/lab.md ]] || (run_blocks "$page")
done
wait $lab

checked=0
while read -r exercise number; do
  grep -qF -- "$number" "$work/docs/lab.md/out-$exercise" || { echo "FAILED: exercise $exercise gives no $number"; exit 1; }
  checked=$((checked + 1))
done < <(sed -n '/^## Answers/,$p' docs/lab.md | sed 's/−/-/g' |
  awk -F '\\*\\*' '/^[0-9]\. / { n = $0 + 0 } { for (i = 2; i <= NF; i += 2) print n, $i }')
((checked > 0))
echo "The lab's $checked numbers hold."
