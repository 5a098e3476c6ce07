#!/bin/sh
# slurm_array.sh SCRIPT: runs tasks of the example script as Slurm would.
set -eux
script=$1
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

task() {
  status=0
  SLURM_ARRAY_TASK_ID=$1 sh "$script" list > out || status=$?
  test "$status: $(xargs < out)" = "$2"
}

seq 2001 | sed 's/^/echo /' > list
task 1 "0: 1 1001 2001"
task 1000 "0: 1000 2000"

# A failed run fails its task, which still goes on.
{ echo false; seq 2 1001 | sed 's/^/echo /'; } > list
task 1 "1: 1001"

# A stopped task waits for its run to save, and starts no other. This run stops its own task.
cat > run.sh <<'END'
trap 'sleep 1; echo saved; exit' TERM
sleep 1
kill $PPID
for _ in $(seq 60); do sleep 1; done
END
{ echo sh run.sh; seq 2 1001 | sed 's/^/echo /'; } > list
task 1 "143: saved"

# A task past the end of the list has nothing to do.
echo 'echo only' > list
task 2 "0: "
