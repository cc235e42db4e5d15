#!/usr/bin/env bash
# One task of a job array, numbered from 1: shard.sbatch FOLDER [ARGUMENTS OF `ulpgate run`]
#SBATCH --job-name=ulpgate
set -uo pipefail

"${ULPGATE:-ulpgate}" run "${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --threads "$SLURM_CPUS_ON_NODE" --json "$1/shard-$SLURM_ARRAY_TASK_ID.json"
status=$?

# A failure is for the merged record to report.
((status <= 1)) || exit $status
