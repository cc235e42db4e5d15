// Comparisons, extrema and classes of 16-bit floating values, on their encodings.
#include "reference/narrow/narrow.h"

namespace ulpgate::narrow {
namespace {

constexpr int kHalfSign = 0x8000;
constexpr int kHalfMagnitude = 0x7fff;  // Also the canonical NaN.

// In 32 bits, so that the loops vectorise on any host.
struct HalfBits {
  explicit HalfBits(Bits encoding) : bits(static_cast<int>(encoding)) {}

  int magnitude() const { return bits & kHalfMagnitude; }
  int place() const { return bits >= kHalfSign ? -magnitude() : bits; }
  int place_with_two_zeros() const { return bits >= kHalfSign ? ~magnitude() : bits; }

  int bits;
};

int relation_of(int x, int y) {
  const int unless_less = x == y ? kEqual : kGreater;
  return x < y ? kLess : unless_less;
}

int infinity_of(const Format& format) { return static_cast<int>(format.infinity()); }

template <class Operation>
Function on_halves(Operation operation) {
  return {.bits = [operation](const BitColumns& in, std::size_t count, Bits* out) {
    const Operation each = operation;  // A copy, which `out` cannot alias.
    const BitColumns columns = in;
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<Operation, HalfBits>) {
        out[i] = static_cast<std::uint32_t>(each(HalfBits(columns[0][i])));
      } else {
        out[i] = static_cast<std::uint32_t>(each(HalfBits(columns[0][i]), HalfBits(columns[1][i])));
      }
    }
  }};
}

}  // namespace

Function comparison(const Format& format, int relations, Bits if_true) {
  return on_halves([relations, yes = static_cast<int>(if_true), infinity = infinity_of(format)](
                       HalfBits x, HalfBits y) {
    const bool unordered = std::max(x.magnitude(), y.magnitude()) > infinity;
    const int relation = unordered ? kUnordered : relation_of(x.place(), y.place());
    return (relation & relations) != 0 ? yes : 0;
  });
}

Function extremum(const Format& format, Relation relation, bool keeps_nan) {
  return on_halves([relation, keeps_nan, infinity = infinity_of(format)](HalfBits x, HalfBits y) {
    const bool first_nan = x.magnitude() > infinity;
    const bool second_nan = y.magnitude() > infinity;
    if (keeps_nan ? first_nan || second_nan : first_nan && second_nan) return kHalfMagnitude;
    const bool wins = relation_of(x.place_with_two_zeros(), y.place_with_two_zeros()) == relation;
    return second_nan || (wins && !first_nan) ? x.bits : y.bits;
  });
}

Function nan_test(const Format& format, Bits if_true) {
  return on_halves([yes = static_cast<int>(if_true), infinity = infinity_of(format)](HalfBits x) {
    return x.magnitude() > infinity ? yes : 0;
  });
}

Function infinity_sign(const Format& format) {
  return on_halves([infinity = infinity_of(format)](HalfBits x) {
    return (x.place() == infinity ? 1 : 0) - (x.place() == -infinity ? 1 : 0);
  });
}

}  // namespace ulpgate::narrow
