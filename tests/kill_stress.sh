#!/usr/bin/env bash
# Kills tiny runs with SIGKILL at random moments, resumes them, and compares every file with an unbroken run's.
#
#   tests/kill_stress.sh build/ddma 200
set -euo pipefail
[[ $# == 2 ]] || { echo "usage: $0 BINARY COUNT" >&2; exit 2; }
ddma=$1 count=$2
work=$(mktemp -d)

tiny="--width 8 --batch 8 --replay-size 300 --episode-length 20 --eval-every 100 --eval-episodes 1"
ddma_only="--pretrain-steps 400 --detector-width 8 --detector-steps 3 --detector-batch 8"
cases=(
  "train --env navigation --algo ddma --steps 600 --detector-every 100 $tiny $ddma_only"
  "train --env corridor --algo ddma --steps 600 --detector-every 5 --rounds 2 $tiny $ddma_only"
  "train --env predator-prey --algo noisy-maddpg --steps 600 $tiny"
  "train --env defense --algo g2anet --steps 600 $tiny"
  "reproduce fig5a fig5b --seeds 1 --jobs 2 --steps 400 --detector-every 5 --rounds 2 $tiny $ddma_only"
)

fail() {
  cat "$work/log" >&2
  echo "FAILED: ddma ${cases[i]}; the files are in $work" >&2
  exit 1
}

TIMEFORMAT=%3R
for i in "${!cases[@]}"; do
  "$ddma" ${cases[i]} --out "$work/unbroken$i" >"$work/log" 2>&1 || fail
  seconds=$({ time "$ddma" ${cases[i]} --checkpoint-every 0 --out "$work/timed$i" >"$work/log" 2>&1; } 2>&1) || fail
  milliseconds[i]=$((10#${seconds//[.,]/}))
done

kills=0 mid_write=0 pretraining=0 compared=0
while ((kills < count)); do
  i=$((compared % ${#cases[@]}))
  out=$work/killed
  # Every other time, the run lengthens a finished one, whose record stays.
  if ((compared % 2)); then
    "$ddma" $(sed 's/--steps [0-9]*/--steps 100/' <<<"${cases[i]}") --out "$out" >"$work/log" 2>&1 || fail
  fi
  for ((tries = 0; ; ++tries)); do
    delay=$((RANDOM % (milliseconds[i] / 3 + 5 + tries)))
    "$ddma" ${cases[i]} --checkpoint-every 0 --out "$out" >"$work/log" 2>&1 &
    sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
    status=0
    { kill -9 $! || true; wait $! || status=$?; } 2>/dev/null
    if grep -q damaged "$work/log"; then fail; fi
    ((status != 0)) || break
    ((status == 137)) || fail
    kills=$((kills + 1))
    left=$(find "$out" -type f 2>/dev/null || true)
    if [[ $left == *.partial* || $left == *.new* ]]; then mid_write=$((mid_write + 1)); fi
    if [[ ${cases[i]} == *"--algo ddma"* && $left == *checkpoint-0.bin* ]]; then pretraining=$((pretraining + 1)); fi
  done
  diff -r -x .lock -x '*-100.txt' "$work/unbroken$i" "$out" || fail
  rm -r "$out"
  compared=$((compared + 1))
done
rm -r "$work"
echo "$kills kills ($mid_write in a write, $pretraining or more in pre-training); all $compared results are identical"
