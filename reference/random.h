// A seeded generator whose stream is the same under every compiler and standard library.
#pragma once

#include <cstdint>

namespace ulpgate {

// SplitMix64: seeding is free, so every input can have a generator of its own.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  std::uint64_t below(std::uint64_t limit) { return bits() % limit; }
  int between(int least, int greatest) {
    return least + static_cast<int>(below(static_cast<std::uint64_t>(greatest - least) + 1));
  }
  double uniform(double low, double high) {
    const double share = static_cast<double>(bits() >> 11) * 0x1p-53;
    return low * (1 - share) + high * share;
  }

 private:
  std::uint64_t state_;
};

}  // namespace ulpgate
