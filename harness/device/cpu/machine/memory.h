// The state spaces of one launch, and the checked accesses to them.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/device/cpu/machine/arithmetic.h"

namespace ulpgate::ptx {

class Memory {
 public:
  Memory(const Executable& executable, const Dispatch& dispatch, Arithmetic& arithmetic);

  Value load(const Step& step, Path& path);
  void store(const Step& step, Path& path);
  Value atomic(const Step& step, Path& path);

  void clear_shared();
  void reserve_local(u64 bytes);
  void copy_local(u64 from, u64 to, u64 bytes, const Path& path);

 private:
  struct Region {
    Space space = Space::generic;
    u64 address = 0;
    u64 bytes = 0;
    std::byte* data = nullptr;

    bool holds(u64 start, u64 size) const {
      return size <= bytes && start - address <= bytes - size;
    }
  };
  // One 32-bit word of local memory, in every lane.
  struct alignas(64) LocalWord {
    const u32* readable() const { return shared ? shared.as<u32>() : own.data(); }
    u32* writable() {
      if (shared) std::copy_n(std::exchange(shared, {}).as<u32>(), kBatchLanes, own.data());
      return own.data();
    }

    std::array<u32, kBatchLanes> own{};
    Lanes shared;  // In place of a copy, the value that all lanes last stored.
  };
  // The lanes' accesses are evenly spaced in one region.
  struct Strided {
    std::byte* first = nullptr;  // The first lane's.
    u64 stride = 0;
  };

  const Region* find_region(const Step& step, u64 address, u64 bytes);
  Strided find_strided(const Step& step, const Path& path);
  std::byte* locate(const Step& step, u64 address);
  u64 local_offset(const Step& step, const Path& path, u64 address) const;
  u64 read(const Step& step, const Path& path, u64 address, unsigned lane);
  void write(const Step& step, const Path& path, u64 address, unsigned lane, u64 bits);
  Value load_local_words(const Step& step, const Path& path, u64 offset);
  void store_local_words(const Step& step, Path& path, u64 offset);
  void store_word(u64 offset, const u32* lanes, const Path& path);

  Arithmetic& arithmetic_;
  std::vector<Region> regions_;
  std::size_t recent_ = 0;
  std::vector<std::vector<std::byte>> variables_;
  std::vector<LocalWord> local_;
};

}  // namespace ulpgate::ptx
