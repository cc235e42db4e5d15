#include "reference/screen/block_inputs.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/vectors.h"

namespace ulpgate {

void write_encodings(Bits first, Bits stride, std::size_t count, Bits* out) {
  for_each_index(count, [=](std::size_t i) { out[i] = first + i * stride; });
}

void write_numbers(const Format& format, Bits first, Bits stride, std::size_t count, double* out) {
  const double value = to_double(format, first);
  if (count == 1 || !std::isfinite(value)) stride = 0;
  if (stride == 0 || (format.is_floating() && format.magnitude(first) >= format.least_normal())) {
    // The doubles' encodings are evenly spaced too, even from one binade to the next.
    const Bits start = std::bit_cast<Bits>(value);
    const Bits step = stride << (kF64.precision - format.precision);
    for_each_index(count, [=](std::size_t i) { out[i] = std::bit_cast<double>(start + i * step); });
  } else {
    const double spacing = to_double(format, first + stride) - value;
    for_each_index(count, [=](std::size_t i) { out[i] = value + static_cast<int>(i) * spacing; });
  }
}

void BlockInputs::start(const Run& span) {
  span_ = span;
  numbers_.has_fixed = encodings_.has_fixed = false;
}

void BlockInputs::load(std::size_t offset, std::size_t count) {
  offset_ = offset;
  count_ = count;
  numbers_.has_axis = encodings_.has_axis = false;
}

template <class Element>
std::array<const Element*, kMaxScalars> BlockInputs::written(Store<Element>& store) {
  std::array<const Element*, kMaxScalars> columns{};
  for (std::size_t a = 0; a < formats_.size(); ++a) {
    Element* const column = store.columns[a].data();
    columns[a] = column;
    const bool moves = a == span_.axis;
    if (moves ? store.has_axis : store.has_fixed) continue;
    const Bits stride = moves ? span_.stride : 0;
    const Bits first = span_.first[a] + offset_ * stride;
    const std::size_t count = moves ? count_ : std::min(span_.count - offset_, kBlock);
    if constexpr (std::is_same_v<Element, double>) {
      write_numbers(*formats_[a], first, stride, count, column);
    } else {
      write_encodings(first, stride, count, column);
    }
  }
  store.has_axis = store.has_fixed = true;
  return columns;
}

DoubleColumns BlockInputs::numbers() { return written(numbers_); }
BitColumns BlockInputs::encodings() { return written(encodings_); }

}  // namespace ulpgate
