#!/usr/bin/env bash
# Plants one sign error at a time in a copy of the source, and requires `ddma smoke` to catch each.
set -euo pipefail
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
(cd "$(dirname "$0")/.." && git ls-files -z -- ':!results' | xargs -0 tar c) | tar x -C "$copy"
cd "$copy"
build() { make CMAKE_FLAGS="-DDDMA_TESTS=OFF -DCMAKE_BUILD_TYPE=None" > /dev/null; }
build
build/ddma smoke > /dev/null

# plant NAME FILE RIGHT WRONG
plant() {
  local source
  source=$(cat "$2")
  [[ $source == *"$3"* ]] || { echo "$1: '$3' is no longer in $2"; exit 1; }
  printf '%s\n' "${source/"$3"/$4}" > "$2"
  build
  if report=$(build/ddma smoke); then echo "$1: NOT CAUGHT"; exit 1; fi
  echo "$1: caught (${report##*$'\n'})"
  printf '%s\n' "$source" > "$2"
}
plant "MADDPG's target" algos/maddpg.cpp 'b.r[i] + settings_.gamma' 'b.r[i] - settings_.gamma'
plant "MADDPG's actor" algos/maddpg.cpp '-mean(q(' 'mean(q('
plant "MAPG's advantage" algos/mapg.cpp 'b.a[i] - detached' 'b.a[i] + detached'
plant "value mixing's target" algos/value_mixing.cpp '+ settings_.gamma' '- settings_.gamma'
plant "Eq. 5" algos/ddma.cpp 'settings.alpha.at' '-settings.alpha.at'
plant "Eq. 6" algos/ddma.cpp 'plain.epsilon + g' 'plain.epsilon - g'
