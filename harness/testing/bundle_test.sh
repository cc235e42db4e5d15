#!/usr/bin/env bash
# Runs a bundle in a root that holds only a shell, NVRTC and the test driver: bundle_test.sh BUILD
set -euo pipefail

build=$1
clean=$(mktemp -d)
trap 'rm -rf "$clean"' EXIT

enter=(chroot "$clean")
((EUID == 0)) || enter=(unshare --map-root-user "${enter[@]}")
if ! "${enter[@]:0:${#enter[@]}-1}" / true; then
  echo "skipped: this user cannot change the root"
  exit 77
fi

"$(dirname "$0")/../../cmake/bundle.sh" "$build/ulpgate" "$clean/made"
mv "$clean/made" "$clean/moved here"

add_programs() {
  local program
  for program; do
    install -D "$(type -P "$program")" "$clean/bin/$program"
    ldd "$clean/bin/$program" | grep -o '/[^ ]*' | xargs cp --parents -t "$clean"
  done
}

add_programs sh
mkdir -p "$clean"/{dev,driver,usr/local/cuda/lib64}
touch "$clean/dev/null"
nvrtc=$("$build/locate_nvrtc" | sed -n 1p)
cp -P "$nvrtc" "${nvrtc%/*}"/libnvrtc-builtins.so.* "$clean/usr/local/cuda/lib64/"
cp -P "$build"/test-driver/libcuda.so.* "$clean/driver/"

# expect TEXT [NAME=VALUE...]: a run passes, and its record holds the text.
expect() {
  local record
  record=$(env -i PATH=/bin:/usr/bin:/usr/sbin HOME=/home "${@:2}" "${enter[@]}" \
    "/moved here/ulpgate" run math/f32/log math/f64/exp --json -)
  grep -q '"verdict": "pass"' <<<"$record"
  grep -qF "$1" <<<"$record"
}

check_both_devices() {
  expect '"device": "cpu"'
  expect 'Test double' LD_LIBRARY_PATH=/driver
}

echo "On the bundle's C library"
check_both_devices

echo "On the machine's C library"
add_programs getconf readlink
libc=$(ldd "$clean/bin/sh" | grep -o '/[^ ]*/libc\.so\.6')
cp --parents -t "$clean" "${libc%/*}"/lib{m.so.6,dl.so.2,pthread.so.0,rt.so.1}
rm -r "$clean/moved here/glibc"
check_both_devices

echo "Without one of the bundle's libraries, the run must fail"
rm "$clean/moved here"/lib/libmpfr*
if check_both_devices; then exit 1; fi
