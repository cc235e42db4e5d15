#!/usr/bin/env bash
# Copies the program, with every library that it links, into a folder: bundle.sh PROGRAM FOLDER
set -euo pipefail

program=$1
bundle=$2
limit_mib=40

# Only an earlier bundle is replaced.
if [[ -e $bundle && ! -d $bundle/libexec ]]; then
  echo "bundle: $bundle is there, and is not a bundle" >&2
  exit 2
fi
rm -rf "$bundle"
mkdir -p "$bundle"/{libexec,lib,glibc,licenses}
strip -o "$bundle/libexec/ulpgate" "$program"

copy_license() {
  local package
  package=$(dpkg-query -S "*/$(basename "$1")" 2>/dev/null | sed -n '1s/:.*//p') || return 0
  if [[ -f /usr/share/doc/$package/copyright ]]; then
    cp "/usr/share/doc/$package/copyright" "$bundle/licenses/$package"
  fi
}

while read -r library; do
  case $(basename "$library") in
    ld-linux*) cp "$library" "$bundle/glibc/ld.so" ;;
    libm.so.*) cp "$library" "$bundle/glibc/" ;;
    # NVIDIA's libraries link the others, which must come from the same release as libc.
    libc.so.*) cp "$library" "${library%/*}"/lib{dl.so.2,pthread.so.0,rt.so.1} "$bundle/glibc/" ;;
    *) cp "$library" "$bundle/lib/" ;;
  esac
  copy_license "$library"
done < <(ldd "$program" | sed -n 's|^[^/]*\(/.*\) (0x.*|\1|p')

release=$(getconf GNU_LIBC_VERSION)
sed "s/@GLIBC_MINOR@/${release##*.}/" "$(dirname "$0")/launcher.sh" >"$bundle/ulpgate"
chmod +x "$bundle/ulpgate"
cp "$(dirname "$0")/gpu-check.sh" "$bundle/gpu-check"

size=$(du -sm --apparent-size "$bundle" | cut -f 1)
echo "bundle: $bundle, $size MiB" >&2
if ((size >= limit_mib)); then
  echo "bundle: the limit is $limit_mib MiB" >&2
  exit 1
fi
