#!/bin/sh
# Runs one line of a list of commands in each task of a Slurm array:
#
#   ddma reproduce --list --out DIR > runs.txt
#   sbatch --array=1-$(wc -l < runs.txt | tr -d ' ') slurm_array.sh runs.txt
#   ddma report DIR
#
# A task that Slurm stops saves a checkpoint. Submit the same list again to finish it.
#SBATCH --job-name=ddma
#SBATCH --cpus-per-task=1
#SBATCH --mem=400M
#SBATCH --time=1:00:00
set -eu
command=$(sed -n "${SLURM_ARRAY_TASK_ID}p" "$1")
eval "exec ${command:?the list has no line $SLURM_ARRAY_TASK_ID}"
