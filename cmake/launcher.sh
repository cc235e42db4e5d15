#!/bin/sh
# Runs the bundled ulpgate, on this machine's C library if that is new enough.
launcher=$(readlink -f "$0" 2>/dev/null) || launcher=$0
here=${launcher%/*}
export ULPGATE_LAUNCHER="$launcher"
others=${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

needed=@GLIBC_MINOR@
glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null)
if [ "${glibc##*.}" -ge "$needed" ] 2>/dev/null; then
  LD_LIBRARY_PATH="$here/lib$others" exec "$here/libexec/ulpgate" "$@"
fi
exec "$here/glibc/ld.so" --library-path "$here/glibc:$here/lib$others" "$here/libexec/ulpgate" "$@"
