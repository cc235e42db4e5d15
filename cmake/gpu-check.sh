#!/usr/bin/env bash
# Checks the whole product on a GPU. It runs from the bundle; docs/gpu-check.md describes it.
# shellcheck disable=SC2317  # The steps are called by name.
set -uo pipefail

ulpgate=$(dirname "$(readlink -f "$0")")/ulpgate
all_steps=(calibrate cubin jit modes cross-check v100 sweeps other-sweeps bench)
step_seconds=470
modes=ftz,fast-math,no-fma,unoptimized,literal

# A Tesla V100's sweeps (V. Innocente; VinInn/ctest, cuda/fullCheckAll.log): the function, its
# largest error rounded up to three digits, and its count of incorrectly rounded results.
v100_rows=("log 0.865 72516687" "sin 1.5 426015576" "exp 1.94 159912805" "cosh 2.34 65403872"
  "exp2 2.39 189192458")

usage() {
  echo "usage: gpu-check [--out FOLDER] [--rehearse] [STEP...]; the steps are ${all_steps[*]}" >&2
  exit 2
}

# Every command of a step shares the step's time limit.
tool() {
  local left=$((deadline - SECONDS))
  timeout --foreground --kill-after 5 $((left > 0 ? left : 1)) "$ulpgate" "$@"
}

sfu_option() { [[ ! -f $out/calibration/profile.sfu ]] || echo "--sfu=$out/calibration/profile.sfu"; }

# columns CSV NAME...: the named fields of each row. Quoted text, which may hold commas, is dropped.
columns() {
  sed -E 's/^"([^"]*)"/\1/; s/"([^"]|"")*"//g; s/\r$//' "$1" | awk -F, -v names="${*:2}" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, wanted, " "); next }
    { for (i = 1; i <= count; i++) printf "%s%s", $at[wanted[i]], i < count ? " " : "\n" }'
}

step_calibrate() {
  tool calibrate --device cuda --dir "$out/calibration" --input-bits "$input_bits" --overwrite
}

step_cubin() { tool run "${selection[@]}" --device cuda --json "$results/cubin.json"; }

step_jit() { tool run "${selection[@]}" --device cuda --jit --json "$results/jit.json"; }

step_modes() { tool run "${selection[@]}" --device cuda --mode "$modes" --csv "$results/modes.csv"; }

step_cross-check() {
  local sfu
  mapfile -t sfu < <(sfu_option)
  tool cross-check "${selection[@]}" "${probes[@]}" "${sfu[@]}" --json "$results/cross-check.json" || return
  # Without a measured profile, the kernels that use the SFU have not been checked.
  ! grep -q '"outcome": "inconclusive"' "$results/cross-check.json"
}

step_v100() {
  local sfu device row name ulp count ids=() differences=0
  for row in "${v100_rows[@]}"; do ids+=("math/f32/${row%% *}"); done
  for device in cuda cpu; do
    sfu=()
    [[ $device == cuda ]] || mapfile -t sfu < <(sfu_option)
    tool run "${ids[@]}" --depth exhaustive "${range[@]}" --device "$device" "${sfu[@]}" \
      --csv "$results/v100-$device.csv" || return
    for row in "${v100_rows[@]}"; do
      read -r name ulp count <<<"$row"
      columns "$results/v100-$device.csv" id max_ulp incorrectly_rounded |
        awk -v id="math/f32/$name" -v ulp="$ulp" -v count="$count" -v device="$device" '
          $1 == id {
            same = $2 <= ulp && $2 > ulp - (ulp < 1 ? 0.001 : 0.01) && $3 == count
            printf "%s on %s: %.4f ulp, %s incorrectly rounded; a V100 has %s and %s\n",
                   id, device, $2, $3, ulp, count
          }
          END { exit !same }' || differences=$((differences + 1))
    done
  done
  echo "$differences of $((2 * ${#v100_rows[@]})) sweeps differ from the V100's"
  ((differences == 0))
}

# sweep NAME CONDITION: every input of the cases of one f32 argument whose line fits the condition.
sweep() {
  local ids status=0
  mapfile -t ids < <(tool list "${selection[@]}" | awk "\$1 ~ /^[a-z]+\/f32\// && /\(f32\) ->/ && $2 { print \$1 }")
  ((${#ids[@]})) || return 3
  tool run "${ids[@]}" --depth exhaustive "${range[@]}" --device cuda --verbose --resume \
    --csv "$results/$1.csv" || status=$?
  [[ -f $results/$1.csv ]] || return "$status"
  columns "$results/$1.csv" seconds id | sort -g | awk '
    { seconds[NR] = $1; id = $2; over += $1 > 0.5 }
    END { printf "%d sweeps: median %s s, slowest %s s (%s), %d over 0.5 s\n",
                 NR, seconds[int((NR + 1) / 2)], seconds[NR], id, over }'
  return "$status"
}

step_sweeps() { sweep sweeps '/^math/'; }

step_other-sweeps() { sweep other-sweeps '!/^(math|regression)/'; }

step_bench() { tool bench "${benched[@]}" --device cuda --json "$results/bench.json"; }

run_step() {
  local start=$SECONDS status=0 outcome
  deadline=$((SECONDS + step_seconds))
  echo "gpu-check: $1" >&2
  rm -f "$results/$1".* "$results/$1"-*.csv
  "step_$1" >"$results/$1.log" 2>&1 || status=$?
  case $status in
    0) outcome=ok ;;
    1) outcome=FAILED ;;
    124 | 137) outcome=TIMEOUT ;;
    *) outcome=ERROR ;;
  esac
  printf '%-13s %-7s %3d s  %s\n' "$1" "$outcome" $((SECONDS - start)) \
    "$(grep -v '^Wrote ' "$results/$1.log" | tail -n 1)" | tee "$results/$1.summary" >&2
  return "$status"
}

# After each step, so that a machine that is lost costs only the step that it was in.
save() {
  local step
  for step in "${all_steps[@]}"; do
    cat "$results/$step.summary" 2>/dev/null || printf '%-13s not run\n' "$step"
  done >"$out/summary.txt"
  tar -czf "$out/results.part" -C "$results" . && mv "$out/results.part" "$out/results.tar.gz"
}

out=gpu-check
steps=()
selection=()
probes=()
benched=(math/f32 math/f64 math/f16 fast warp/i32)
range=()
input_bits=32
while (($#)); do
  case $1 in
    --out)
      (($# > 1)) || usage
      out=$2
      shift
      ;;
    --rehearse)
      selection=(math/f32/exp math/f32/log math/f64/sin fast/f32/exp warp/i32/ballot)
      probes=(probe/nan)
      benched=(fast/f32/exp)
      range=("--range=1:1.01")
      input_bits=10
      ;;
    *)
      declare -F "step_$1" >/dev/null || usage
      steps+=("$1")
      ;;
  esac
  shift
done
((${#steps[@]})) || steps=("${all_steps[@]}")

"$ulpgate" devices --device cuda >&2 || exit
mkdir -p "$out" || exit 2
results=$(mktemp -d) || exit 3
trap 'rm -rf "$results"' EXIT
[[ ! -f $out/results.tar.gz ]] || tar -xzf "$out/results.tar.gz" -C "$results" || exit 2

failed=0
for step in "${steps[@]}"; do
  run_step "$step" || failed=1
  save || exit 3
done
cat "$out/summary.txt"
exit "$failed"
