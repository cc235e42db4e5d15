#include "harness/device/cpu/machine/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/device/cpu/syntax/lexer.h"
#include "reference/vectors.h"

namespace ulpgate::ptx {
namespace {

// Only so much of local memory may hold on to registers' storage.
constexpr u64 kSharedLocalBytes = 256;

u64 generic_address(const Step& step, u64 operand) {
  return operand + step.offset + generic_offset(step.space);
}

bool is_local(const Step& step, u64 address) {
  return step.space == Space::local ||
         (step.space == Space::generic && in_window(address, Space::local));
}

[[noreturn]] void fail_access(const Step& step, std::string_view kind, u64 address) {
  throw Fault{step.line, fmt::format("{} {} of {} bytes at address {:#x}", kind,
                                     step.action == Action::load ? "read" : "write", step.bytes,
                                     address - generic_offset(step.space))};
}

void check_alignment(const Step& step, u64 address) {
  if ((address & (step.alignment - 1)) != 0) fail_access(step, "misaligned", address);
}

// Each copy has a fixed size, which makes it one instruction.
u64 read_bytes(const std::byte* from, unsigned bytes) {
  u64 bits = 0;
  if (bytes == 1) std::memcpy(&bits, from, 1);
  if (bytes == 2) std::memcpy(&bits, from, 2);
  if (bytes == 4) std::memcpy(&bits, from, 4);
  if (bytes == 8) std::memcpy(&bits, from, 8);
  return bits;
}

void write_bytes(std::byte* to, unsigned bytes, u64 bits) {
  if (bytes == 1) std::memcpy(to, &bits, 1);
  if (bytes == 2) std::memcpy(to, &bits, 2);
  if (bytes == 4) std::memcpy(to, &bits, 4);
  if (bytes == 8) std::memcpy(to, &bits, 8);
}

template <class From, class To>
void copy_as(const std::byte* from, std::size_t count, std::byte* to) {
  for_each_index(count, [=](std::size_t i) {
    From element;
    std::memcpy(&element, from + i * sizeof(From), sizeof(From));
    const auto resized = static_cast<To>(element);
    std::memcpy(to + i * sizeof(To), &resized, sizeof(To));
  });
}

// Between lanes and neighbouring elements of `bytes` each.
void read_lanes(const std::byte* from, unsigned bytes, std::size_t count, std::byte* lanes) {
  if (bytes == 1) return copy_as<u8, u32>(from, count, lanes);
  if (bytes == 2) return copy_as<u16, u32>(from, count, lanes);
  std::memcpy(lanes, from, count * bytes);
}

void write_lanes(std::byte* to, unsigned bytes, std::size_t count, const std::byte* lanes) {
  if (bytes == 1) return copy_as<u32, u8>(lanes, count, to);
  if (bytes == 2) return copy_as<u32, u16>(lanes, count, to);
  std::memcpy(to, lanes, count * bytes);
}

template <class Visit>
void for_each_lane(const Path& path, u32 warps, Visit visit) {
  for (; warps != 0; warps &= warps - 1) {
    const unsigned warp = std::countr_zero(warps);
    for (u32 word = path.lanes.words[warp]; word != 0; word &= word - 1)
      visit(warp * kWarpLanes + std::countr_zero(word));
  }
}

}  // namespace

Memory::Memory(const Executable& executable, const Dispatch& dispatch, Arithmetic& arithmetic)
    : arithmetic_(arithmetic) {
  for (const std::span<std::byte> buffer : dispatch.buffers) {
    regions_.push_back(
        {Space::global, reinterpret_cast<u64>(buffer.data()), buffer.size(), buffer.data()});
  }
  for (const Datum& datum : executable.data) {
    const std::size_t index = variables_.size();
    std::vector<std::byte>& bytes = variables_.emplace_back(datum.initial);
    bytes.resize(datum.bytes);
    if (index < executable.parameter_count) {
      std::copy_n(static_cast<const std::byte*>(dispatch.parameters[index]), bytes.size(),
                  bytes.data());
    }
    regions_.push_back({datum.space, datum.address, datum.bytes, bytes.data()});
  }
}

void Memory::clear_shared() {
  for (const Region& region : regions_) {
    // Not zero, so that a kernel cannot rely on it by accident.
    if (region.space == Space::shared) std::fill_n(region.data, region.bytes, std::byte{0xcd});
  }
}

void Memory::reserve_local(u64 bytes) {
  if (local_.size() * 4 < bytes) local_.resize(align_up(bytes, 4) / 4);
}

const Memory::Region* Memory::find_region(const Step& step, u64 address, u64 bytes) {
  if (recent_ >= regions_.size() || !regions_[recent_].holds(address, bytes)) {
    recent_ = 0;
    while (recent_ < regions_.size() && !regions_[recent_].holds(address, bytes)) ++recent_;
    if (recent_ == regions_.size()) return nullptr;
  }
  const Region& region = regions_[recent_];
  const bool read_only = region.space == Space::constant || region.space == Space::parameter;
  if (read_only && step.action != Action::load) return nullptr;
  return step.space == Space::generic || step.space == region.space ? &region : nullptr;
}

std::byte* Memory::locate(const Step& step, u64 address) {
  check_alignment(step, address);
  const Region* region = find_region(step, address, step.bytes);
  if (region == nullptr) fail_access(step, "stray", address);
  return region->data + (address - region->address);
}

Memory::Strided Memory::find_strided(const Step& step, const Path& path) {
  if (step.space == Space::local) return {};
  const Value& operand = path[step.sources[0]];
  const u64 stride = operand.thread_step;
  if (!arithmetic_.is_evenly_spaced(operand) || stride > (1U << 20)) return {};
  const u64 address = generic_address(step, operand.base + stride * path.first_lane());
  if (((address | stride) & (step.alignment - 1)) != 0) return {};
  const Region* region =
      find_region(step, address, stride * (path.last_lane() - path.first_lane()) + step.bytes);
  if (region == nullptr) return {};
  return {region->data + (address - region->address), stride};
}

u64 Memory::local_offset(const Step& step, const Path& path, u64 address) const {
  check_alignment(step, address);
  const u64 offset = address - window_of(Space::local);
  const u64 end = path.frames.back().local_end();
  if (offset >= end || offset + step.bytes > end || (offset & (step.bytes - 1)) != 0)
    fail_access(step, "stray local", address);
  return offset;
}

u64 Memory::read(const Step& step, const Path& path, u64 address, unsigned lane) {
  if (!is_local(step, address)) return read_bytes(locate(step, address), step.bytes);
  const u64 offset = local_offset(step, path, address);
  const u64 low = local_[offset / 4].readable()[lane];
  if (step.bytes == 8) return low | u64{local_[offset / 4 + 1].readable()[lane]} << 32;
  return low >> offset % 4 * 8 & low_mask(8 * step.bytes);
}

void Memory::write(const Step& step, const Path& path, u64 address, unsigned lane, u64 bits) {
  if (!is_local(step, address)) return write_bytes(locate(step, address), step.bytes, bits);
  const u64 offset = local_offset(step, path, address);
  auto* word = reinterpret_cast<std::byte*>(&local_[offset / 4].writable()[lane]);
  write_bytes(word + offset % 4, std::min<unsigned>(step.bytes, 4), bits);
  if (step.bytes == 8) local_[offset / 4 + 1].writable()[lane] = bits >> 32;
}

Value Memory::load_local_words(const Step& step, const Path& path, u64 offset) {
  const LocalWord& word = local_[offset / 4];
  const bool shares = step.bytes == 4 && word.shared;
  Value result = shares ? Value::varying(word.shared, step.width) : arithmetic_.fresh(step.width);
  const u32* low = word.readable();
  for_each_run(shares ? 0 : path.warps, [&](std::size_t first, std::size_t count) {
    if (step.bytes == 4) {
      std::copy_n(low + first, count, result.lanes.as<u32>() + first);
      return;
    }
    const u32* high = local_[offset / 4 + 1].readable();
    u64* out = result.lanes.as<u64>();
    for (std::size_t i = first; i < first + count; ++i) out[i] = low[i] | u64{high[i]} << 32;
  });
  // Debug builds keep every pointer and counter in local memory.
  if (arithmetic_.agrees(result, path))
    return Value::uniform(result.at(path.first_lane()), step.width);
  return result;
}

void Memory::store_word(u64 offset, const u32* lanes, const Path& path) {
  u32* out = local_[offset / 4].writable();
  for_each_run(path.full_warps, [&](unsigned first, unsigned count) {
    std::copy_n(lanes + first, count, out + first);
  });
  for_each_lane(path, path.warps & ~path.full_warps,
                [&](unsigned lane) { out[lane] = lanes[lane]; });
}

void Memory::store_local_words(const Step& step, Path& path, u64 offset) {
  const Value value = arithmetic_.with_lanes(path[step.sources[1]], path.warps);
  if (step.bytes == 4 && offset < kSharedLocalBytes && path.full_warps == ~u32{0}) {
    local_[offset / 4].shared = value.lanes;
    return;
  }
  if (step.bytes == 4) return store_word(offset, value.lanes.as<u32>(), path);
  const Value halves = arithmetic_.fresh(Width::wide);
  u32* low = halves.lanes.as<u32>();
  const u64* in = value.lanes.as<u64>();
  for_each_run(path.warps, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      low[i] = static_cast<u32>(in[i]);
      low[kBatchLanes + i] = in[i] >> 32;
    }
  });
  store_word(offset, low, path);
  store_word(offset + 4, low + kBatchLanes, path);
}

void Memory::copy_local(u64 from, u64 to, u64 bytes, const Path& path) {
  for (u64 done = 0; done < bytes; done += 4)
    store_word(to + done, local_[(from + done) / 4].readable(), path);
}

Value Memory::load(const Step& step, Path& path) {
  const unsigned first_lane = path.first_lane();
  if (const Strided access = find_strided(step, path); access.first != nullptr) {
    if (access.stride == 0) return Value::uniform(read_bytes(access.first, step.bytes), step.width);
    Value result = arithmetic_.fresh(step.width);
    if (access.stride == step.bytes) {
      read_lanes(access.first, step.bytes, path.last_lane() - first_lane + 1,
                 result.lanes.data() + first_lane * result.lane_bytes());
    } else {
      for_each_lane(path, path.warps, [&](unsigned lane) {
        result.put(lane,
                   read_bytes(access.first + (lane - first_lane) * access.stride, step.bytes));
      });
    }
    return result;
  }
  const Value& operand = arithmetic_.expanded(path, step.sources[0]);
  if (arithmetic_.agrees(operand, path)) {
    const u64 address = generic_address(step, operand.at(first_lane));
    if (!is_local(step, address)) return Value::uniform(read(step, path, address, 0), step.width);
    if (step.bytes >= 4) return load_local_words(step, path, local_offset(step, path, address));
  }
  Value result = arithmetic_.fresh(step.width);
  for_each_lane(path, path.warps, [&](unsigned lane) {
    result.put(lane, read(step, path, generic_address(step, operand.at(lane)), lane));
  });
  return result;
}

void Memory::store(const Step& step, Path& path) {
  const unsigned first_lane = path.first_lane();
  if (const Strided access = find_strided(step, path); access.first != nullptr) {
    const Value value = arithmetic_.with_lanes(path[step.sources[1]], path.warps);
    const auto target = [&](unsigned lane) {
      return access.first + (lane - first_lane) * access.stride;
    };
    const u32 whole = access.stride == step.bytes ? path.full_warps : 0;
    for_each_run(whole, [&](unsigned first, unsigned count) {
      write_lanes(target(first), step.bytes, count,
                  value.lanes.data() + first * value.lane_bytes());
    });
    for_each_lane(path, path.warps & ~whole,
                  [&](unsigned lane) { write_bytes(target(lane), step.bytes, value.at(lane)); });
    return;
  }
  const Value& operand = arithmetic_.expanded(path, step.sources[0]);
  const u64 first = generic_address(step, operand.at(first_lane));
  if (step.bytes >= 4 && is_local(step, first) && arithmetic_.agrees(operand, path)) {
    return store_local_words(step, path, local_offset(step, path, first));
  }
  const Value& value = arithmetic_.expanded(path, step.sources[1]);
  for_each_lane(path, path.warps, [&](unsigned lane) {
    write(step, path, generic_address(step, operand.at(lane)), lane, value.at(lane));
  });
}

Value Memory::atomic(const Step& step, Path& path) {
  const Value& operand = arithmetic_.expanded(path, step.sources[0]);
  const Value& b = arithmetic_.expanded(path, step.sources[1]);
  const Value& c = arithmetic_.expanded(path, step.sources.back());
  Value result = arithmetic_.fresh(step.width);
  for_each_lane(path, path.warps, [&](unsigned lane) {
    const u64 address = generic_address(step, operand.at(lane));
    std::byte* place = locate(step, address);
    const u64 old = read_bytes(place, step.bytes);
    write_bytes(
        place, step.bytes,
        step.detail->function(old, b.at(lane), c.at(lane), in_window(address, Space::shared)));
    result.put(lane, old);
  });
  return result;
}

}  // namespace ulpgate::ptx
