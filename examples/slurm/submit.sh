#!/usr/bin/env bash
# Runs ulpgate as a Slurm job array, waits, and returns the merged record's exit status.
#
#   submit.sh FOLDER SHARDS [OPTIONS OF sbatch] -- [ARGUMENTS OF `ulpgate run`]
#   submit.sh results 16 --gpus=1 --cpus-per-task=8 -- --device cuda --depth exhaustive
#
# FOLDER must be new, and shared with the nodes. ULPGATE names the program, if it is not on PATH.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  sed -n 's/^#   /usage: /p' "$0" >&2
  exit 2
fi
folder=$1
shards=$2
shift 2
sbatch_options=()
while (($#)) && [[ $1 != -- ]]; do
  sbatch_options+=("$1")
  shift
done

# In an old folder, an earlier run's shard could stand in for one that was lost.
mkdir -- "$folder" || exit 2
if ! sbatch --wait --array="1-$shards" --output="$folder/shard-%a.log" "${sbatch_options[@]}" \
  "$(dirname "$0")/shard.sbatch" "$folder" "${@:2}"; then
  echo "a shard could not run: see $folder/shard-*.log" >&2
  exit 3
fi
exec "${ULPGATE:-ulpgate}" merge "$folder"/shard-*.json \
  --json "$folder/record.json" --junit "$folder/junit.xml" --html "$folder/report.html"
