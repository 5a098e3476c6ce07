#!/usr/bin/env bash
# Plants one error at a time in a copy of the source, and requires the unit tests of algos/ to catch each.
# `ddma smoke` would too, but only because any change alters a hash.
set -euo pipefail
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
(cd "$(dirname "$0")/.." && git ls-files -z -- ':!results' ':!docs/examples' | xargs -0 tar c) | tar x -C "$copy"
cd "$copy"
find tests -name '*_test.cpp' ! -path 'tests/algos/*' -delete
cmake -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-Og > /dev/null
build() { cmake --build build --target ddma_tests -j "$(getconf _NPROCESSORS_ONLN)" > /dev/null; }
build
build/tests/ddma_tests > /dev/null

# plant NAME FILE RIGHT WRONG
plant() {
  local source
  source=$(cat "$2")
  [[ $source == *"$3"* ]] || { echo "$1: '$3' is no longer in $2"; exit 1; }
  printf '%s\n' "${source/"$3"/$4}" > "$2"
  build
  if report=$(build/tests/ddma_tests); then echo "$1: NOT CAUGHT"; exit 1; fi
  echo "$1: caught by $(grep -m 1 FAILED <<< "$report" | cut -d : -f 1)"
  printf '%s\n' "$source" > "$2"
}
plant "MADDPG's target" algos/maddpg.cpp 'b.r[i] + settings_.gamma' 'b.r[i] - settings_.gamma'
plant "MADDPG's actor" algos/maddpg.cpp '-mean(q(' 'mean(q('
plant "MAPG's advantage" algos/mapg.cpp 'b.a[i] - detached' 'b.a[i] + detached'
plant "value mixing's target" algos/value_mixing.cpp '+ settings_.gamma' '- settings_.gamma'
plant "Eq. 5" algos/ddma/ddma.cpp 'settings.alpha.at' '-settings.alpha.at'
plant "Eq. 6" algos/ddma/ddma.cpp 'plain.epsilon + g' 'plain.epsilon - g'
plant "the action penalty" algos/maddpg.cpp 'loss + settings_.action_penalty' 'loss - settings_.action_penalty'
plant "the entropy bonus" algos/mapg.cpp 'loss + beta' 'loss - beta'
plant "random focus" algos/ddma/ddma.cpp 'detectors_[i](place)' 'detectors_[i](o)'
