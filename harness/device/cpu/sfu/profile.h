// The coefficients of the special function unit, and the text file that holds them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "harness/device/cpu/sfu/sfu.h"
#include "reference/embedded.h"

namespace ulpgate::sfu {

// An operation reduces its argument to a position: a row, then an offset x into that row.
inline constexpr int kOffsetBits = 17;
inline constexpr std::uint32_t kRowLength = 1U << kOffsetBits;
inline constexpr int kFractionBits = 40;

// The unit's squarer: the partial products of x·x that weigh 2^19 or more, in units of 2^19.
constexpr std::int32_t truncated_square(std::uint32_t x) {
  std::uint32_t sum = 0;
  for (int bit = 10; bit < kOffsetBits; ++bit) {
    const std::uint32_t below = x & ((1U << bit) - 1);
    sum += (x >> bit & 1) * ((1U << (2 * bit - 19)) + (below >> (18 - bit)));
  }
  return static_cast<std::int32_t>(sum);
}

// In units of 2^-40. The operation's rounding bias is part of c0.
struct Row {
  std::int64_t c0 = 0;
  std::int32_t c1 = 0;
  std::int32_t c2 = 0;

  constexpr std::int64_t at(std::uint32_t x) const {
    return c0 + std::int64_t{c1} * x + std::int64_t{c2} * truncated_square(x);
  }
  // Whether the datapath has room for it.
  constexpr bool fits() const {
    const auto within = [](std::int64_t value, int bits) {
      return value > -(std::int64_t{1} << bits) && value < std::int64_t{1} << bits;
    };
    return within(c0, 42) && within(c1, 21) && within(c2, 22);
  }
  friend bool operator==(const Row&, const Row&) = default;
};

struct Table {
  Operation operation;
  std::string_view name;
  std::size_t first_row;
  std::size_t rows;
};

// cos reads the rows of sin.
inline constexpr std::array<Table, 7> kTables{{{Operation::ex2, "ex2", 0, 64},
                                               {Operation::lg2, "lg2", 64, 64},
                                               {Operation::rcp, "rcp", 128, 128},
                                               {Operation::rsqrt, "rsqrt", 256, 128},
                                               {Operation::sqrt, "sqrt", 384, 128},
                                               {Operation::sin, "sin", 512, 64},
                                               {Operation::tanh, "tanh", 576, 51}}};
inline constexpr std::size_t kRows = kTables.back().first_row + kTables.back().rows;

constexpr const Table& table_of(Operation operation) {
  return kTables[static_cast<std::size_t>(operation) - (operation >= Operation::cos ? 1 : 0)];
}

// tanh has rows for the binades from 2^-8 to 2^2, and ignores the low mantissa bits of each.
inline constexpr int kTanhLeastExponent = -8;
inline constexpr std::array<std::int32_t, 11> kTanhFirstRow{0, 1, 2, 3, 5, 7, 11, 15, 19, 27, 43};
inline constexpr std::array<std::int32_t, 11> kTanhIgnoredBits{6, 6, 6, 5, 5, 4, 4, 4, 3, 2, 3};

constexpr std::size_t tanh_binade_of(std::uint32_t row) {
  std::size_t binade = kTanhFirstRow.size() - 1;
  while (kTanhFirstRow[binade] > static_cast<std::int32_t>(row)) --binade;
  return binade;
}

// What sin and cos multiply by to get turns: 1/(2π), as f32.
inline constexpr std::uint32_t kTurnsPerRadian = 0x3e22f983;

enum class Origin : std::uint8_t {
  nominal,   // Fitted to the mathematical functions.
  fitted,    // Fitted to a recording, but not shown to equal a card.
  measured,  // Equal to a card on a complete verification.
};

struct Profile {
  Origin origin = Origin::nominal;
  std::string card = "none";
  std::string driver = "none";
  std::string verification = "none";
  std::array<Row, kRows> rows{};
};

std::string to_text(const Profile& profile);
// Throws UsageError, which names `file` and the line.
Profile parse_profile(std::string_view text, std::string_view file);
// The first measured profile among the *.sfu files, or else nominal.sfu.
Profile default_profile(const EmbeddedFiles& files);

}  // namespace ulpgate::sfu
