// Arrays of bytes, read and written as every scalar and vector type.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "suites/carried.h"
#include "suites/group.h"
#include "suites/reinterpret/reinterpret.h"

namespace ulpgate::reinterpret {
namespace {

using namespace carried;  // NOLINT(google-build-using-namespace)

constexpr std::string_view kSource =
    "CUDA Programming Guide 13.1, Built-in Types; C++20 [basic.types]; little-endian bytes";

// As views.cuh has them.
enum class Space : std::uint8_t { global, shared, local, constant };
constexpr std::array<std::string_view, 4> kSpaceNames{"global", "shared", "local", "constant"};
constexpr std::size_t kWritableSpaces = 3;
constexpr unsigned kViewedBytes = 256;
constexpr unsigned kWordBytes = 4;
constexpr unsigned kGuardBytes = 16;  // Between two writes.

using Bytes = std::array<std::uint8_t, kViewedBytes>;

// A scalar, or a vector of `count` of them.
struct Viewed {
  std::string name;
  std::string cuda;
  Type part;
  unsigned count = 1;
  Version least_toolkit;

  unsigned part_bytes() const { return part.format->bytes(); }
  unsigned bytes() const { return count * part_bytes(); }
  Type whole() const { return {name, part.format, cuda, "", count}; }
};

// Cases keep views of the names.
const std::deque<Viewed>& viewed_types() {
  static const std::deque<Viewed> all = [] {
    std::deque<Viewed> types;
    for (const Type& type : {i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64}) {
      types.push_back({std::string(type.name), std::string(type.cuda), type});
    }
    const std::pair<Type, std::string_view> stems[] = {
        {i8, "char"},  {u8, "uchar"},     {i16, "short"},     {u16, "ushort"}, {i32, "int"},
        {u32, "uint"}, {i64, "longlong"}, {u64, "ulonglong"}, {f32, "float"},  {f64, "double"}};
    for (const auto& [part, stem] : stems) {
      for (unsigned count = 1; count <= 4; ++count) {
        types.push_back({fmt::format("{}x{}", part.name, count), fmt::format("{}{}", stem, count),
                         part, count});
      }
    }
    types.push_back({"f16x2", "__half2", f16, 2});
    types.push_back({"bf16x2", "__nv_bfloat162", bf16, 2});
    types.push_back({"f64x4_32a", "double4_32a", f64, 4, {13, 0}});
    return types;
  }();
  return all;
}

Bits read(const Bytes& bytes, unsigned offset, unsigned count) {
  Bits value = 0;
  for (unsigned i = 0; i < count; ++i) value |= Bits{bytes[offset + i]} << 8 * i;
  return value;
}

void write(Bytes& bytes, unsigned offset, unsigned count, Bits value) {
  for (unsigned i = 0; i < count; ++i)
    bytes[offset + i] = static_cast<std::uint8_t>(value >> 8 * i);
}

// Values of the type, one after another from `first`, with random bytes around them.
Bytes draw_bytes(Random& random, const Type& type, unsigned first) {
  Bytes bytes;
  for (unsigned at = 0; at < kViewedBytes; at += 8) write(bytes, at, 8, random.bits());
  const unsigned size = type.format->bytes();
  for (unsigned at = first; at + size <= kViewedBytes; at += size) {
    write(bytes, at, size, draw(random, type));
  }
  return bytes;
}

// A thread reads at its own rank. Each space's first block holds the bytes 0 to 255, as in Numba's
// test, and constant memory always does.
void deal_view(const Viewed& type, Bits key, ThreadBlock& block) {
  const auto space = static_cast<Space>(block_number(key) % kSpaceNames.size());
  const unsigned turn = block_number(key) / kSpaceNames.size();
  Random random(Random(key).bits());
  Bytes bytes = draw_bytes(random, type.part, turn % 2 == 0 ? random.below(type.part_bytes()) : 0);
  if (turn == 0 || space == Space::constant) {
    for (unsigned at = 0; at < kViewedBytes; ++at) bytes[at] = at;
  }
  block.reshape({kViewedBytes, 1, 1});
  for (unsigned rank = 0; rank < kViewedBytes; ++rank) {
    const unsigned offset = std::min(rank, kViewedBytes - type.bytes());
    ThreadBlock::Thread& thread = block.threads[rank];
    thread.inputs = {static_cast<Bits>(space), bytes[rank], offset};
    for (unsigned i = 0; i < type.count; ++i) {
      thread.want[i] = read(bytes, offset + i * type.part_bytes(), type.part_bytes());
    }
    thread.judged = offset == rank;
  }
}

// The writes are evenly spaced, and move on by a byte with each turn of the spaces.
void deal_store(const Viewed& type, Bits key, ThreadBlock& block) {
  const unsigned pitch = type.bytes() + kGuardBytes;
  const unsigned first = block_number(key) / kWritableSpaces % pitch;
  const unsigned last_write = (kViewedBytes - type.bytes() - first) / pitch;
  Random random(Random(key).bits());
  const Bytes before = draw_bytes(random, u64, 0);
  Bytes after = before;
  for (unsigned i = 0; i < (last_write + 1) * type.count; ++i) {
    write(after, first + i / type.count * pitch + i % type.count * type.part_bytes(),
          type.part_bytes(), draw(random, type.part));
  }
  block.reshape({kViewedBytes / kWordBytes, 1, 1});
  for (unsigned at = 0; at < kViewedBytes; at += kWordBytes) {
    const unsigned nearest = (std::max(at + kGuardBytes / 2, first) - first) / pitch;
    const unsigned offset = first + std::min(nearest, last_write) * pitch;
    ThreadBlock::Thread& thread = block.threads[at / kWordBytes];
    thread = {{block_number(key) % kWritableSpaces, read(before, at, kWordBytes), offset},
              {read(after, at, kWordBytes)},
              true};
    for (unsigned i = 0; i < type.count; ++i) {
      thread.inputs[3 + i] = read(after, offset + i * type.part_bytes(), type.part_bytes());
    }
  }
}

void add(std::vector<Case>& cases, std::string_view verb, const Viewed& type,
         std::vector<Type> results, Group group) {
  Binding binding =
      exactly(fmt::format("ulpgate::{}<{}>", verb, type.cuda), "views.cuh", kSource, type.part);
  binding.least_toolkit = type.least_toolkit;
  cases.push_back({.id = fmt::format("reinterpret/u8/{}_{}", verb, type.name),
                   .signature = {{kBlockKey}, std::move(results)},
                   .cuda = std::move(binding),
                   .group = std::make_shared<const Group>(std::move(group))});
}

}  // namespace

void add_views(std::vector<Case>& cases) {
  constexpr Type kReadable{"const u8*", nullptr, "const unsigned char*"};
  constexpr Type kWritable{"u8*", nullptr, "unsigned char*"};
  constexpr std::array<std::string_view, 4> kComponents{"x", "y", "z", "w"};
  const Group::Column space{.name = "space", .type = u8, .words = kSpaceNames};
  const Group::Column offset{"offset", u32, true};
  for (const Viewed& type : viewed_types()) {
    add(cases, "view", type, std::vector(type.count, type.part),
        {.driver = fmt::format("ulpgate::drive_view<{}>", type.cuda),
         .call = {{kReadable, u32}, {type.whole()}},
         .columns = {space, {"byte", u8}, offset},
         .quick_blocks = 76,
         .deal = [&type](Bits key, ThreadBlock& block) { deal_view(type, key, block); }});

    Group storing{.driver = "ulpgate::Storing<" + type.cuda,
                  .call = {{kWritable, u32, type.whole()}, {}},
                  .columns = {space, {"before", u32}, offset},
                  .quick_blocks = 256,
                  .deal = [&type](Bits key, ThreadBlock& block) { deal_store(type, key, block); }};
    for (unsigned i = 0; i < type.count; ++i) {
      storing.driver.append(", ").append(type.part.cuda);
      storing.columns.push_back({kComponents[i], type.part});
    }
    storing.driver += ">::drive";
    add(cases, "store", type, {u32}, std::move(storing));
  }
}

}  // namespace ulpgate::reinterpret
