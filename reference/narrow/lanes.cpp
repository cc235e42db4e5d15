// Makes the references of packed operations from those of scalar ones.
#include <algorithm>

#include "reference/narrow/narrow.h"
#include "reference/vectors.h"

namespace ulpgate::narrow {
namespace {

struct Lane {
  std::size_t index;
  std::size_t lanes;

  template <class Scalars>
  Scalars of(const Scalars& all) const {
    Scalars picked{};
    for (std::size_t i = 0; i * lanes + index < kMaxScalars; ++i)
      picked[i] = all[i * lanes + index];
    return picked;
  }
};

}  // namespace

Function in_lane(const Function& scalar, std::size_t lane, std::size_t lanes) {
  if (lanes == 1) return scalar;
  const Lane picked{lane, lanes};
  Function function;
  if (scalar.bits) {
    function.bits = [picked, bits = scalar.bits](const BitColumns& in, std::size_t count,
                                                 Bits* out) { bits(picked.of(in), count, out); };
    return function;
  }
  function.precise = [picked, precise = scalar.precise](mpfr_ptr out, const MpArguments& in) {
    // The scalars of a packed operation all have one format.
    return precise(
        out, MpArguments(in.formats().first(in.size() / picked.lanes), picked.of(in.values())));
  };
  function.exact = [picked, exact = scalar.exact](const DoubleColumns& in, std::size_t count,
                                                  double* high, double* low) {
    exact(picked.of(in), count, high, low);
  };
  if (scalar.latitude) {
    function.latitude = [picked, latitude = scalar.latitude](const Point& at) {
      return latitude(picked.of(at));
    };
  }
  return function;
}

Function copy_of(std::size_t scalar) {
  return {.bits = [scalar](const BitColumns& in, std::size_t count, Bits* out) {
    std::copy_n(in[scalar], count, out);
  }};
}

Function in_both_lanes(const Function& comparison) {
  return {.bits = [compare = comparison.bits](const BitColumns& in, std::size_t count, Bits* out) {
    compare({in[0], in[2]}, count, out);
    std::array<Bits, 256> second;
    for (std::size_t done = 0; done < count; done += second.size()) {
      const std::size_t size = std::min(second.size(), count - done);
      compare({in[1] + done, in[3] + done}, size, second.data());
      for_each_index(
          size, [both = out + done, other = second.data()](std::size_t i) { both[i] &= other[i]; });
    }
  }};
}

}  // namespace ulpgate::narrow
