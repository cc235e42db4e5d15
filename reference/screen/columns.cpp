#include "reference/screen/columns.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

template <class Element>
HWY_INLINE void count_up(Bits next, Bits step, std::size_t count, Element* out) {
  for (std::size_t i = 0; i < count; ++i, next += step) out[i] = __builtin_bit_cast(Element, next);
}

void step_encodings(Bits first, Bits step, std::size_t count, Bits* out) {
  count_up(first, step, count, out);
}

void step_doubles(Bits first, Bits step, std::size_t count, double* out) {
  count_up(first, step, count, out);
}

void step_values(double first, double spacing, int count, double* out) {
  for (int i = 0; i < count; ++i) out[i] = first + i * spacing;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(step_encodings);
HWY_EXPORT(step_doubles);
HWY_EXPORT(step_values);

void write_encodings(Bits first, Bits stride, std::size_t count, Bits* out) {
  HWY_DYNAMIC_DISPATCH(step_encodings)(first, stride, count, out);
}

void write_numbers(const Format& format, Bits first, Bits stride, std::size_t count, double* out) {
  const double value = to_double(format, first);
  if (count == 1 || !std::isfinite(value)) stride = 0;
  if (stride == 0 || (format.is_floating() && format.magnitude(first) >= format.least_normal())) {
    // The doubles' encodings are evenly spaced too, even from one binade to the next.
    const Bits step = stride << (kF64.precision - format.precision);
    HWY_DYNAMIC_DISPATCH(step_doubles)(std::bit_cast<Bits>(value), step, count, out);
  } else {
    const double spacing = to_double(format, first + stride) - value;
    HWY_DYNAMIC_DISPATCH(step_values)(value, spacing, static_cast<int>(count), out);
  }
}

void Columns::start(const Run& span) {
  span_ = span;
  numbers_.has_fixed = encodings_.has_fixed = false;
}

void Columns::load(std::size_t offset, std::size_t count) {
  offset_ = offset;
  count_ = count;
  numbers_.has_axis = encodings_.has_axis = false;
}

template <class Element>
std::array<const Element*, kMaxScalars> Columns::written(Store<Element>& store) {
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

DoubleColumns Columns::numbers() { return written(numbers_); }
BitColumns Columns::encodings() { return written(encodings_); }

}  // namespace ulpgate
#endif
