#!/usr/bin/env bash
# Checks ddma.exe on Windows, or elsewhere under Wine: the recorded hashes, plain line ends, the lock, and the same
# files after a kill, all in a folder with spaces and accents. Given a native ddma, compares with its runs too.
#
#   tests/windows.sh build/package-windows/ddma.exe [build/ddma]
set -euo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
export LC_ALL=C.UTF-8
work=$(mktemp -d)
native=${2:+$(realpath "$2")}
mkdir "$work/Zoë's café"
cp "$1" "$work/Zoë's café/ddma.exe"
cd "$work/Zoë's café"
ddma=(./ddma.exe)
if [[ $(uname) == Linux ]]; then
  export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  ddma=(wine ./ddma.exe)
fi
finish() {
  jobs -p | xargs -r kill -9 || true
  if [[ ${ddma[0]} == wine ]]; then wineserver -w; fi
  cd /
  rm -rf "$work"
}
trap finish EXIT

"${ddma[@]}" smoke | tee smoke.txt

tiny=(--width 8 --batch 8 --replay-size 300 --eval-every 100 --eval-episodes 1)
figures=(reproduce fig5a fig7a --seeds 1 --steps 200 --pretrain-steps 200 --detector-steps 2 "${tiny[@]}")
"${ddma[@]}" "${figures[@]}" --out "résultats 学🙂" > report.txt
grep "résultats 学🙂" report.txt
test -s "résultats 学🙂/index.html"
if grep -rlIU $'\r' smoke.txt report.txt "résultats 学🙂"; then false; fi
if [[ $native ]]; then
  "$native" "${figures[@]}" --out native > /dev/null
  diff -r native "résultats 学🙂"
fi

# A budget that no machine reaches before the kill. The run is then resumed with one just past its checkpoint.
train=(train --env navigation --algo maddpg "${tiny[@]}")
"${ddma[@]}" "${train[@]}" --steps 100M --checkpoint-every 1 --out "tué net" &
until compgen -G "tué net/checkpoint-[1-9]*.bin"; do
  kill -0 $!
  sleep 0.1
done
if "${ddma[@]}" "${train[@]}" --steps 100 --out "tué net" 2> second.txt; then false; fi
grep "tué net is in use" second.txt
kill -9 $!
wait $! || true
saved=$(compgen -G "tué net/checkpoint-*.bin" | tr -dc '0-9\n' | sort -n | tail -n 1)
steps=$((saved / 100 * 100 + 200))
"${ddma[@]}" "${train[@]}" --steps $steps --out "tué net" 2> resumed.txt
if grep damaged resumed.txt; then false; fi
"${ddma[@]}" "${train[@]}" --steps $steps --out unbroken
diff -r unbroken "tué net"
echo "ddma.exe passed."
