#include "suites/integer_inputs.h"

namespace ulpgate::integer_inputs {
namespace {

constexpr int kWordBits = 32;
constexpr Interval kAnyWord{0, 0xffffffff};
constexpr std::size_t kLaneEdges = 6;

Bits lane_edge(int width, std::size_t number) {
  const Bits top = Bits{1} << (width - 1);
  return std::array<Bits, kLaneEdges>{0, 1, top - 1, top, top + 1, 2 * top - 1}[number];
}

Point as_point(const Format& format, const Values& words) {
  Point point{};
  for (std::size_t a = 0; a < words.size(); ++a) point[a] = to_double(format, words[a]);
  return point;
}

std::vector<Point> edges_against_edges(const Format& format, int width, std::size_t arguments) {
  constexpr std::size_t kLaneToLane = 47;  // Neighbouring lanes get unlike combinations.
  std::size_t combinations = 1;
  for (std::size_t a = 0; a < arguments; ++a) combinations *= kLaneEdges;
  std::vector<Point> points;
  for (std::size_t first = 0; first < combinations; ++first) {
    Values words{};
    for (int lane = 0; lane < kWordBits / width; ++lane) {
      std::size_t digits = first + lane * kLaneToLane;
      for (std::size_t a = 0; a < arguments; ++a, digits /= kLaneEdges) {
        words[a] |= lane_edge(width, digits % kLaneEdges) << (lane * width);
      }
    }
    points.push_back(as_point(format, words));
  }
  return points;
}

Point related_lanes(Random& random, const Format& format, int width, std::size_t arguments) {
  Values words{};
  for (int shift = 0; shift < kWordBits; shift += width) {
    Bits lane = random.bits();
    Bits sum = 0;
    for (std::size_t a = 0; a < arguments; ++a, sum += lane) {
      const Bits edge = lane_edge(width, random.below(kLaneEdges));
      const std::array choices{random.bits(), edge, lane, sum, edge - sum};
      lane = choices[random.below(choices.size())];
      lane += random.between(-1, 1);
      words[a] |= (lane & ((Bits{1} << width) - 1)) << shift;
    }
  }
  return as_point(format, words);
}

Point bit_search(Random& random, const Format& format) {
  Bits mask = random.bits();
  for (int thinned = random.between(0, 3); thinned > 0; --thinned) mask &= random.bits();
  if (random.below(2) == 0) mask = ~mask;
  return {to_double(format, mask & format.mask()), 1.0 * random.between(0, kWordBits - 1),
          1.0 * random.between(-4, 4)};
}

std::vector<Point> every_shift(const Format& /*format*/) {
  std::vector<Point> points;
  for (int count = 0; count <= 2 * kWordBits; count += 4) {
    points.push_back({0x89abcdef, 0xf1234567, 1.0 * count});
  }
  return points;
}

// Each value of each nibble, over bytes that all differ and have both signs.
std::vector<Point> every_nibble(const Format& /*format*/) {
  std::vector<Point> points;
  for (unsigned nibble = 0; nibble < 16; ++nibble) {
    points.push_back({0xb3229100, 0x77e655c4, 1.0 * (0x3210 ^ nibble * 0x1111)});
  }
  return points;
}

}  // namespace

InputHints for_lanes(int lane_width, std::size_t arguments) {
  return {
      .landmarks =
          [=](const Format& format) { return edges_against_edges(format, lane_width, arguments); },
      .draw =
          [=](Random& random, const Format& format) {
            return related_lanes(random, format, lane_width, arguments);
          }};
}

InputHints for_shifts() {
  return {.typical = {kAnyWord, kAnyWord, {0, 2 * kWordBits}}, .landmarks = every_shift};
}

InputHints for_selectors() {
  return {.typical = {kAnyWord, kAnyWord, {0, 0xffff}}, .landmarks = every_nibble};
}

InputHints for_bit_searches() {
  return {.typical = {kAnyWord, {0, kWordBits - 1}, {-kWordBits - 1, kWordBits + 1}},
          .draw = bit_search};
}

}  // namespace ulpgate::integer_inputs
