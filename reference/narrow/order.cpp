// Comparisons, extrema and classes of 16-bit floating values, on their encodings.
#include "reference/columns.h"
#include "reference/narrow/narrow.h"

namespace ulpgate::narrow {
namespace {

constexpr int kHalfSign = 0x8000;
constexpr int kHalfMagnitude = 0x7fff;  // Also the canonical NaN.

// In 32 bits, so that the loops vectorise on any host.
struct HalfBits {
  HalfBits(Bits encoding) : bits(static_cast<int>(encoding)) {}  // NOLINT(*-explicit-*)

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

}  // namespace

Function comparison(const Format& format, int relations, Bits if_true) {
  return {.bits = bit_model([relations, yes = static_cast<std::uint32_t>(if_true),
                             infinity = infinity_of(format)](HalfBits x, HalfBits y) {
            const bool unordered = std::max(x.magnitude(), y.magnitude()) > infinity;
            const int relation = unordered ? kUnordered : relation_of(x.place(), y.place());
            return (relation & relations) != 0 ? yes : 0;
          })};
}

Function extremum(const Format& format, Relation relation, bool keeps_nan) {
  return {.bits = bit_model([wanted = int{relation}, nans_for_nan = keeps_nan ? 1 : 2,
                             infinity = infinity_of(format)](HalfBits x, HalfBits y) {
            const int first_nan = x.magnitude() > infinity ? 1 : 0;
            const int second_nan = y.magnitude() > infinity ? 1 : 0;
            const int better =
                relation_of(x.place_with_two_zeros(), y.place_with_two_zeros()) == wanted ? x.bits
                                                                                          : y.bits;
            const int number = first_nan != 0 ? y.bits : (second_nan != 0 ? x.bits : better);
            return static_cast<std::uint32_t>(
                first_nan + second_nan >= nans_for_nan ? kHalfMagnitude : number);
          })};
}

Function nan_test(const Format& format, Bits if_true) {
  return {.bits =
              bit_model([yes = static_cast<std::uint32_t>(if_true), infinity = infinity_of(format)](
                            HalfBits x) { return x.magnitude() > infinity ? yes : 0; })};
}

Function infinity_sign(const Format& format) {
  return {.bits = bit_model([infinity = infinity_of(format)](HalfBits x) {
            return static_cast<std::uint32_t>((x.place() == infinity ? 1 : 0) -
                                              (x.place() == -infinity ? 1 : 0));
          })};
}

}  // namespace ulpgate::narrow
