#include "harness/calibrate/rows.h"

#include <algorithm>
#include <bit>

namespace ulpgate::calibrate {
namespace {

using sfu::kRowLength;
using sfu::Operation;

constexpr std::uint32_t kBinade = 1U << 23;
constexpr std::uint32_t kOne = 127 * kBinade;
constexpr std::uint32_t kTanhFirstInput = (127 + sfu::kTanhLeastExponent) * kBinade;
constexpr std::uint64_t kTurnsSignificand = sfu::kTurnsPerRadian % kBinade + kBinade;

std::uint32_t exponent_field(std::uint32_t bits) { return bits / kBinade % 256; }

// The sine's inputs are the multiples n·2^-23, whose positions n·significand/2^24 miss none.
std::uint32_t first_multiple(std::uint32_t row) {
  const std::uint64_t position = std::uint64_t{row} * kRowLength;
  return static_cast<std::uint32_t>(((position << 24) + kTurnsSignificand - 1) / kTurnsSignificand);
}

std::vector<Ramp> sine_inputs(std::uint32_t row) {
  std::vector<Ramp> ramps;
  const std::uint32_t limit = first_multiple(row + 1);
  for (std::uint32_t n = first_multiple(row); n < limit;) {
    const std::uint32_t end = std::min(limit, std::bit_ceil(n + 1));
    const auto first = std::bit_cast<std::uint32_t>(static_cast<float>(n) * 0x1p-23F);
    ramps.push_back({first, kBinade / std::bit_floor(n | 1), end - n});
    n = end;
  }
  return ramps;
}

std::uint32_t sine_position(std::uint32_t input) {
  const auto n = static_cast<std::uint64_t>(std::bit_cast<float>(input) * 0x1p23F);
  return static_cast<std::uint32_t>(n * kTurnsSignificand >> 24);
}

Ramp tanh_inputs(std::uint32_t row) {
  const std::size_t binade = sfu::tanh_binade_of(row);
  const Bits stride = Bits{1} << sfu::kTanhIgnoredBits[binade];
  const Bits skipped = (row - sfu::kTanhFirstRow[binade]) * Bits{kRowLength} * stride;
  return {kTanhFirstInput + binade * kBinade + skipped, stride, kRowLength};
}

// The result is the table's value, cut to 23 fraction bits, times 2^exponent.
Observation of_significand(std::uint32_t position, std::uint32_t result, int exponent) {
  const std::int64_t low = (std::int64_t{result} - (126 + exponent) * kBinade) * kRowLength;
  return {position % kRowLength, low, low + kRowLength - 1};
}

// The result is the table's value plus `whole`, cut to multiples of `grain` and then to 24 bits.
std::optional<Observation> of_float(std::uint32_t position, std::uint32_t result,
                                    std::int64_t grain, std::int64_t whole) {
  if (exponent_field(result) > 128) return std::nullopt;
  const auto magnitude =
      static_cast<std::int64_t>(std::bit_cast<float>(result & 0x7fffffff) * 0x1p40F);
  const auto width =
      std::max(grain, static_cast<std::int64_t>(std::bit_floor(std::uint64_t(magnitude)) >> 23));
  const std::int64_t low =
      (result >> 31 != 0 ? -magnitude - width : magnitude) - (whole << sfu::kFractionBits);
  return Observation{position % kRowLength, low, low + width - 1};
}

}  // namespace

std::vector<Ramp> inputs_of_row(Operation operation, std::uint32_t row) {
  if (operation == Operation::sin) return sine_inputs(row);
  if (operation == Operation::tanh) return {tanh_inputs(row)};
  const std::size_t count = operation == Operation::rcp ? kRowLength / 2 : kRowLength;
  const Ramp from_one{kOne + row * count, 1, count};
  if (operation != Operation::lg2) return {from_one};
  // Just below 1, cancellation shows bits of the last rows that [1, 2) cuts off.
  return {from_one, {from_one.first - kBinade, 1, count}};
}

std::optional<Observation> observe(Operation operation, std::uint32_t input, std::uint32_t result) {
  if (input == kOne && (operation == Operation::lg2 || operation == Operation::rsqrt)) {
    return std::nullopt;
  }
  switch (operation) {
    case Operation::ex2:
      return of_significand(input, result, 1);
    case Operation::lg2:
      return of_float(input, result, 16, std::int64_t{exponent_field(input)} - 127);
    case Operation::rcp:
      return of_significand(2 * input, result, -1);
    case Operation::rsqrt:
      return of_significand(input, result, -1);
    case Operation::sqrt:
      return of_significand(input, result, 0);
    case Operation::sin:
    case Operation::cos:
      return of_float(sine_position(input), result, 1, 0);
    case Operation::tanh:
      break;
  }
  const std::size_t binade = (input - kTanhFirstInput) / kBinade;
  if (binade >= sfu::kTanhIgnoredBits.size()) return std::nullopt;
  return of_float(input >> sfu::kTanhIgnoredBits[binade], result, 1, 0);
}

}  // namespace ulpgate::calibrate
