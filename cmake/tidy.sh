#!/usr/bin/env bash
# Runs clang-tidy on every source that the build compiles,
# or on those under some paths: tidy.sh BUILD_FOLDER JOBS [PATH...]
#
# Most of clang-tidy's time goes on library headers, so sources are checked in groups that share
# one pass over them. A group that does not compile as one unit is halved.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
database=$(readlink -f "$1")/tidy
cd "$root"

# Prints a line for each group: sources of one target whose private names all differ.
make_groups() {
  awk '
    function place(  kind, n, name, clash) {
      if (file == "") return
      kind = file
      sub(/\/.*/, "", kind)
      if (match(file, /_(test|bench)\.cpp$/)) kind = kind substr(file, RSTART)
      if (enumerators) kind = kind "/enumerators"
      if (alone || file ~ /main\.cpp$|\/testing\//) kind = file
      for (n = 0; ; n++) {
        clash = size[kind, n] >= 24
        for (name in names) if ((kind, n, name) in taken) clash = 1
        if (!clash) break
      }
      for (name in names) taken[kind, n, name] = 1
      size[kind, n]++
      groups[kind, n] = groups[kind, n] " " file
    }
    FNR == 1 { place(); file = FILENAME; alone = private = enumerators = 0; split("", names) }
    /HWY_TARGET_INCLUDE/ { alone = 1 }
    /^using enum / { enumerators = 1 }
    /^namespace \{/ { private = 1; next }
    /^\}  \/\/ namespace$/ { private = 0 }
    private && /^[a-z[A-Z]/ && !/^(TEST|INSTANTIATE|BENCHMARK|template|namespace|using ::)/ {
      if (match($0, /[A-Za-z0-9_]+( ?[[({=]| : )/)) {
        name = substr($0, RSTART, RLENGTH)
        sub(/[^A-Za-z0-9_].*/, "", name)
        names[name] = 1
      }
    }
    END { place(); for (group in groups) print size[group], substr(groups[group], 2) }
  ' "$@" | sort -rn | cut -d ' ' -f 2-
}

tidy() {
  local file output others=()
  for file in "${@:2}"; do others+=("--extra-arg=-include$PWD/$file"); done
  (($# == 1)) || others+=(--checks=-bugprone-suspicious-include)
  output=$(clang-tidy -p "$database" --quiet --extra-arg=-DHWY_COMPILE_ONLY_STATIC \
    --extra-arg='-DULPGATE_TOOLS_DIR=""' --extra-arg=-Wno-everything \
    "${others[@]}" "$1" 2>&1) && return
  if (($# == 1)) || [[ $output != *clang-diagnostic-error* ]]; then
    echo "$output"
    return 1
  fi
  echo "tidy: splitting a group of $#: $(grep -m 1 clang-diagnostic-error <<<"$output")"
  local half=$(($# / 2)) status=0
  tidy "${@:1:half}" || status=1
  tidy "${@:half+1}" || status=1
  return $status
}

# Clang cannot read GCC's precompiled headers.
mkdir -p "$database"
sed -E 's/-Winvalid-pch -include .*cmake_pch\.hxx(\\")?//' "$database/../compile_commands.json" \
  >"$database/compile_commands.json"

export database
export -f tidy
paths=("${@:3}")
((${#paths[@]})) || paths=(reference suites reports harness)
mapfile -t files < <(find "${paths[@]}" -name '*.cpp' | sort)
make_groups "${files[@]}" | xargs -P "$2" -L 1 bash -c 'tidy "$@"' tidy
