#!/bin/sh
# no_flock.sh DDMA SHIM: without locks, a sweep warns once and writes the same files. Any other error stops it.
set -eux
ddma=$1 shim=$2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$shim" shim.so # LD_PRELOAD cannot take a path with spaces

sweep() {
  out=$1
  shift
  env "$@" "$ddma" sweep --env navigation --algo maddpg --seeds 2 --steps 20 --eval-episodes 1 --out "$out" 2> log
}

sweep locked
test "$(grep -c 'has no locks' log)" = 0
for error in ENOSYS ENOLCK EOPNOTSUPP; do
  sweep $error LD_PRELOAD=./shim.so FLOCK_ERROR=$error
  test "$(grep -c 'has no locks' log)" = 1
  diff -r locked/runs $error/runs
done
if sweep broken LD_PRELOAD=./shim.so FLOCK_ERROR=EIO; then exit 1; fi
grep 'broken/.lock' log
