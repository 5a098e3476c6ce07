#!/bin/sh
# long_sweep.sh DDMA MAP: a finished run gives its memory back, so many fit in the room that a few need.
set -eux
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
ulimit -d 150000
"$1" sweep --env corridor --algo ddma --protocol tuned --map "$2" --steps 200 --pretrain-steps 200 --seeds 40 \
  --jobs 1 --out "$work/many"
