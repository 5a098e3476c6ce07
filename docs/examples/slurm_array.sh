#!/bin/sh
# Runs a list of commands as a Slurm array:
#
#   ddma reproduce --list --out DIR > runs.txt
#   sbatch slurm_array.sh runs.txt
#   ddma report DIR
#
# Slurm's indices stop at 1,000 by default, so task i runs lines i, i + 1,000, and so on. A run that Slurm stops
# saves a checkpoint. Submit the same list again to finish it.
#SBATCH --job-name=ddma
#SBATCH --array=1-1000
#SBATCH --cpus-per-task=1
#SBATCH --mem=400M
#SBATCH --time=1:00:00
set -eu
line=$SLURM_ARRAY_TASK_ID lines=$(grep -c '' "$1") status=0
trap 'kill $! || true; wait; exit 143' TERM # Slurm kills whatever outlives this script
while [ "$line" -le "$lines" ]; do
  eval "exec $(sed -n "${line}p" "$1") ${SLURM_CPUS_PER_TASK:+--threads $SLURM_CPUS_PER_TASK}" &
  wait $! || status=$?
  line=$((line + 1000))
done
exit $status
