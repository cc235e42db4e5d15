// A register's content in all the lanes of a batch, and sets of those lanes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "harness/device/cpu/machine/loops.h"

namespace ulpgate::ptx {

// One word for each warp, one bit for each lane.
struct alignas(64) LaneSet {
  std::array<u32, kBatchWarps> words{};

  u32 warps_equal_to(u32 word) const {
    // A table, because the baseline has no vector shift by a different count in each lane.
    static constexpr auto kBit = [] {
      std::array<u32, kBatchWarps> bits{};
      for (unsigned warp = 0; warp < kBatchWarps; ++warp) bits[warp] = 1U << warp;
      return bits;
    }();
    u32 bits = 0;
    for (unsigned warp = 0; warp < kBatchWarps; ++warp)
      bits |= -u32{words[warp] == word} & kBit[warp];
    return bits;
  }
  u32 warps() const { return ~warps_equal_to(0); }
  bool empty() const {
    u32 any = 0;
    for (const u32 word : words) any |= word;
    return any == 0;
  }
  unsigned size() const {
    unsigned total = 0;
    for (const u32 word : words) total += std::popcount(word);
    return total;
  }
  bool contains(unsigned lane) const {
    return (words[lane / kWarpLanes] >> lane % kWarpLanes & 1) != 0;
  }
  void insert(unsigned lane) { words[lane / kWarpLanes] |= 1U << lane % kWarpLanes; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (unsigned warp = 0; warp < kBatchWarps; ++warp) {
      for (u32 word = words[warp]; word != 0; word &= word - 1)
        visit(warp * kWarpLanes + std::countr_zero(word));
    }
  }

  friend LaneSet operator&(LaneSet a, const LaneSet& b) {
    for (unsigned warp = 0; warp < kBatchWarps; ++warp) a.words[warp] &= b.words[warp];
    return a;
  }
  friend LaneSet operator|(LaneSet a, const LaneSet& b) {
    for (unsigned warp = 0; warp < kBatchWarps; ++warp) a.words[warp] |= b.words[warp];
    return a;
  }
  friend LaneSet operator-(LaneSet a, const LaneSet& b) {
    for (unsigned warp = 0; warp < kBatchWarps; ++warp) a.words[warp] &= ~b.words[warp];
    return a;
  }
};

// Shared ownership of storage for one value's lanes. It is written once, when it is new. The
// storage last let go is the next handed out, so a kernel works in the same few cache lines.
class Lanes {
  struct Storage {
    // The spare bytes keep different values from falling into the same cache sets.
    alignas(64) std::byte bytes[kBatchLanes * sizeof(u64) + 512];
    u32 owners = 0;
    Storage* next_free = nullptr;
    Storage** free_list = nullptr;
  };

 public:
  // For one thread. It outlives what it hands out.
  class Pool {
   public:
    Lanes take() {
      if (free_ == nullptr) {
        free_ = all_.emplace_back(std::make_unique<Storage>()).get();
        free_->free_list = &free_;
      }
      return Lanes(std::exchange(free_, free_->next_free));
    }
    std::size_t bytes() const { return all_.size() * sizeof(Storage); }

   private:
    std::vector<std::unique_ptr<Storage>> all_;
    Storage* free_ = nullptr;
  };

  Lanes() = default;
  Lanes(const Lanes& other) : Lanes(other.storage_) {}
  Lanes(Lanes&& other) noexcept : storage_(std::exchange(other.storage_, nullptr)) {}
  Lanes& operator=(Lanes other) noexcept {
    std::swap(storage_, other.storage_);
    return *this;
  }
  ~Lanes() {
    if (storage_ != nullptr && --storage_->owners == 0) {
      storage_->next_free = std::exchange(*storage_->free_list, storage_);
    }
  }

  explicit operator bool() const { return storage_ != nullptr; }
  bool operator==(const Lanes&) const = default;
  std::byte* data() const { return storage_->bytes; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  explicit Lanes(Storage* storage) : storage_(storage) {
    if (storage_ != nullptr) ++storage_->owners;
  }

  Storage* storage_ = nullptr;
};

struct Value {
  // An affine value is base + thread_step * (thread in its block) + block_step * (block in the
  // batch). It gets lanes only when something needs them.
  enum class Shape : u8 { uniform, affine, varying };
  Shape shape = Shape::uniform;
  Width width = Width::none;
  u64 base = 0;  // A true predicate is 32 ones.
  u64 thread_step = 0;
  u64 block_step = 0;
  Lanes lanes;  // A predicate's are a LaneSet.

  static Value uniform(u64 bits, Width width) { return {Shape::uniform, width, bits}; }
  static Value truth(bool holds) { return uniform(holds ? ~u32{0} : 0, Width::predicate); }
  static Value varying(Lanes lanes, Width width) {
    return {Shape::varying, width, 0, 0, 0, std::move(lanes)};
  }

  // Field by field: a wider copy of what was just written would stall behind a loop's stores.
  void take(Value&& other) {
    const volatile Value& fields = other;
    shape = fields.shape;
    width = fields.width;
    base = fields.base;
    thread_step = fields.thread_step;
    block_step = fields.block_step;
    lanes = std::move(other.lanes);
  }

  bool is_uniform() const { return shape == Shape::uniform; }
  bool is_varying() const { return shape == Shape::varying; }
  std::size_t lane_bytes() const { return width == Width::wide ? 8 : 4; }

  // The value is uniform or has its lanes. A predicate gives 0 or 1.
  u64 at(unsigned lane) const {
    if (width == Width::predicate)
      return is_uniform() ? base & 1 : lanes.as<LaneSet>()->contains(lane);
    if (is_uniform()) return base;
    return width == Width::wide ? lanes.as<u64>()[lane] : lanes.as<u32>()[lane];
  }
  // For a new value that is not a predicate.
  void put(unsigned lane, u64 bits) const {
    if (width == Width::wide) {
      lanes.as<u64>()[lane] = bits;
    } else {
      lanes.as<u32>()[lane] = static_cast<u32>(bits);
    }
  }
};

}  // namespace ulpgate::ptx
