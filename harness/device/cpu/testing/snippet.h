// Runs a few lines of PTX in a kernel, for tests.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/device/cpu/executor.h"
#include "reference/errors.h"

namespace ulpgate::ptx::testing {

using Words = std::vector<std::uint64_t>;

// Thread %i of a one-dimensional grid finds its inputs in %a, %b and %c, with their low bits in
// %a32, %a16 and so on. Its result is %d, %d32, %d16 and %p, joined by `or`; it is stored at %out.
struct Snippet {
  std::string body;
  Words a = {0};
  Words b;
  Words c;
  std::string declarations;               // At the module's level.
  Dispatch dispatch{.block = {0, 1, 1}};  // By default there is one thread for each input.

  // The body starts at line 5.
  std::string text() const {
    std::string prologue;
    for (const char name : {'a', 'b', 'c'}) {
      std::string lines =
          " ld.param.u64 %out, [X]; add.s64 %out, %out, %w; ld.global.u64 %X, [%out];"
          " cvt.u32.u64 %X32, %X; cvt.u16.u64 %X16, %X;";
      std::replace(lines.begin(), lines.end(), 'X', name);
      prologue += lines;
    }
    return ".version 8.0 .target sm_90 .address_size 64\n" + declarations +
           "\n.entry k(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 d, .param .u32 n) {"
           " .reg .b64 %a, %b, %c, %d, %w, %out; .reg .b32 %a32, %b32, %c32, %d32, %i, %r<4>;"
           " .reg .b16 %a16, %b16, %c16, %d16; .reg .pred %p, %q;\n"
           " mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;"
           " mov.u32 %r3, %tid.y; mad.lo.s32 %r2, %r3, %r1, %r2; mad.lo.s32 %i, %r0, %r1, %r2;"
           " ld.param.u32 %r0, [n]; setp.ge.u32 %q, %i, %r0; @%q ret; mul.wide.u32 %w, %i, 8;" +
           prologue +
           " ld.param.u64 %out, [d]; add.s64 %out, %out, %w;"
           " mov.b64 %d, 0; mov.b32 %d32, 0; mov.b16 %d16, 0; mov.pred %p, 0;\n" +
           body +
           "\n cvt.u64.u32 %w, %d32; or.b64 %d, %d, %w; cvt.u64.u16 %w, %d16; or.b64 %d, %d, %w;"
           " selp.b64 %w, 1, 0, %p; or.b64 %d, %d, %w; st.global.u64 [%out], %d; ret; }";
  }

  Words run() const { return run(text()); }

  Words run(const std::string& ptx) const {
    const auto count = static_cast<unsigned>(a.size());
    Words columns[] = {a, b, c, {}};
    std::vector<std::span<std::byte>> buffers;
    std::vector<void*> addresses;
    for (Words& column : columns) {
      column.resize(count);
      buffers.push_back(std::as_writable_bytes(std::span(column)));
      addresses.push_back(column.data());
    }
    const void* parameters[] = {&addresses[0], &addresses[1], &addresses[2], &addresses[3], &count};
    Dispatch launch = dispatch;
    if (launch.block[0] == 0) {
      launch.block[0] = count < 256 ? count : 256;
      launch.grid[0] = (count + 255) / 256;
    }
    launch.parameters = parameters;
    launch.buffers = buffers;
    load(ptx, "snippet")->entry("k")->run(launch);
    return columns[3];
  }

  // Empty if it runs.
  std::string error() const {
    try {
      run();
    } catch (const RunError& error) {
      return error.what();
    }
    return "";
  }
};

template <class Function>
Words tabulate(std::uint64_t count, Function function) {
  Words words(count);
  for (std::uint64_t i = 0; i < count; ++i) words[i] = function(i);
  return words;
}

}  // namespace ulpgate::ptx::testing
