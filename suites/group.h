// What a case declares when its threads work together, or read memory that they share.
//
// Such a case's one argument is a key, from which come the inputs of a whole block of threads.
#pragma once

#include <span>

#include "suites/case.h"

namespace ulpgate {

// A key's low half numbers the case's blocks from 0, and its high half comes from the seed.
inline constexpr Type kBlockKey{"key", &kU64};
inline constexpr int kBlockNumberBits = 32;
inline std::uint32_t block_number(Bits key) { return static_cast<std::uint32_t>(key); }

struct ThreadBlock {
  struct Thread {
    Values inputs{};  // One for each column.
    Values want{};
    bool judged = false;  // False where the specification leaves the results undefined.
  };

  void reshape(const BlockShape& extents) {
    shape = extents;
    threads.assign(threads_in(shape), {});
  }

  BlockShape shape{};
  std::vector<Thread> threads;  // In the order of their ranks: x varies fastest.
  std::vector<std::byte> parameter;
};

struct Group {
  // One scalar for each thread, and how the table of a failure shows it.
  struct Column {
    std::string_view name;  // The table leaves out a column without one.
    Type type;
    bool decimal = false;                     // Otherwise as bits.
    std::span<const std::string_view> words;  // If there are any, each value stands for one.
  };

  // The device function that each thread runs. It takes the callable, the parameter if there is
  // one, and references to the thread's element of each column and each result. It writes every
  // result, judged or not. Its header includes group.cuh.
  std::string driver;
  Signature call;  // The callable's own. A pointer or a reference is a type without a format.
  std::vector<Column> columns;
  std::string parameter;  // The type of a value that the kernel takes by value, if any.
  // For `bench`, the call as a whole warp makes it: an expression for each argument, or nothing for
  // one that varies. A case without it is not timed.
  std::optional<std::vector<std::string>> converged;
  std::size_t quick_blocks = 0;
  std::function<void(Bits key, ThreadBlock& block)> deal;  // The block starts out empty.
  // Where `want` depends on how the device divides a block: sets it, given each thread's results.
  std::function<void(std::span<const Values> got, ThreadBlock& block)> expect;
};

}  // namespace ulpgate
