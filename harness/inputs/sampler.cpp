#include "harness/inputs/sampler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/inputs/specials.h"
#include "reference/errors.h"

namespace ulpgate {
namespace {

Bits up_to(Random& random, Bits greatest) {
  return greatest == ~Bits{0} ? random.bits() : random.below(greatest + 1);
}

// For integers too, each magnitude is about as likely as another.
Bits any_exponent(Random& random, const Format& format) {
  const Bits bits = random.bits() & format.mask();
  if (format.is_floating() || random.below(2) == 0) return bits;
  const Bits shorter = bits >> random.below(format.width);
  return (random.below(2) == 0 ? shorter : -shorter) & format.mask();
}

Bits moderate(Random& random, const Format& format) {
  if (!format.is_floating()) return any_exponent(random, format);
  const double magnitude = std::ldexp(random.uniform(1, 2), random.between(-28, 28));
  return from_double(format, random.below(2) == 0 ? magnitude : -magnitude);
}

// Short significands make exact results and ties likely.
Bits shortened(Random& random, const Format& format, Bits bits) {
  const int length = format.is_floating() ? format.precision : format.width;
  return bits & ~Bits{0} << random.below(length);
}

// How many of the fraction's leading bits are all zeros or all ones.
int leading_like_bits(const Format& format, Bits bits) {
  const Bits fraction = bits << (65 - format.precision);
  return std::max(std::countl_zero(fraction), std::countl_one(fraction)) - 1;
}

}  // namespace

Sampler::Sampler(const Case& subject, std::optional<KeyRange> range)
    : subject_(subject), range_(range), formats_(subject.signature.argument_formats()) {
  const bool any_floating = std::ranges::any_of(formats_, &Format::is_floating);
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    specials_.push_back(special_values(*formats_[i]));
    std::erase_if(specials_[i], [&](Bits value) { return !is_within_limits(i, value); });
    // A function need not be smooth in an exponent or an order.
    if (formats_[i]->is_floating() || !any_floating) axes_.push_back(i);
  }
  if (!range) return;
  for (const Bits end : {range->least, range->greatest}) {
    require_within_limits(0, from_sort_key(*formats_[0], end));
  }
}

Values Sampler::from_point(const Point& point) const {
  Values values{};
  for (std::size_t i = 0; i < formats_.size(); ++i) values[i] = from_double(*formats_[i], point[i]);
  return values;
}

bool Sampler::is_within_limits(std::size_t argument, Bits value) const {
  if (argument >= subject_.inputs.limits.size()) return true;
  const auto [low, high] = subject_.inputs.limits[argument];
  const double number = to_double(*formats_[argument], value);
  return low <= number && number <= high;
}

void Sampler::require_within_limits(std::size_t argument, Bits value) const {
  if (is_within_limits(argument, value)) return;
  const auto [low, high] = subject_.inputs.limits[argument];
  throw UsageError(fmt::format("{} takes argument {} only from {} to {}, not {}", subject_.id,
                               argument + 1, low, high, to_double(*formats_[argument], value)));
}

bool Sampler::admits(const Values& values) const {
  for (std::size_t i = 0; i < subject_.inputs.limits.size(); ++i) {
    if (!is_within_limits(i, values[i])) return false;
  }
  return !range_ || range_->holds(sort_key(*formats_[0], values[0]));
}

Bits Sampler::typical(Random& random, std::size_t argument) const {
  const std::vector<Interval>& intervals = subject_.inputs.typical;
  if (argument >= intervals.size()) return moderate(random, *formats_[argument]);
  return from_double(*formats_[argument],
                     random.uniform(intervals[argument].low, intervals[argument].high));
}

Values Sampler::draw_typical(Random& random) const {
  Values values{};
  for (std::size_t i = 0; i < formats_.size(); ++i) values[i] = typical(random, i);
  return values;
}

Values Sampler::draw_unlimited(Random& random) const {
  const std::uint64_t kind = random.below(8);
  if (kind < 2 && subject_.inputs.draw)
    return from_point(subject_.inputs.draw(random, *formats_[0]));
  if (kind < 4) return draw_typical(random);
  Values values{};
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    const Format& format = *formats_[i];
    const std::uint64_t way = kind < 6 ? 0 : random.below(formats_.size() > 1 ? 6 : 4);
    if (way == 0) values[i] = any_exponent(random, format);
    if (way == 1) values[i] = moderate(random, format);
    if (way == 2) values[i] = shortened(random, format, moderate(random, format));
    if (way == 3) values[i] = shortened(random, format, typical(random, i));
    if (way == 4) values[i] = typical(random, i);
    if (way == 5) values[i] = specials_[i][random.below(specials_[i].size())];
  }
  return values;
}

Values Sampler::draw(Random& random) const {
  Values values = draw_unlimited(random);
  for (std::size_t i = 0; i < subject_.inputs.limits.size(); ++i) {
    if (!is_within_limits(i, values[i])) values[i] = typical(random, i);
  }
  if (!range_ || admits(values)) return values;
  const Format& format = *formats_[0];
  const double low = to_double(format, from_sort_key(format, range_->least));
  const double high = to_double(format, from_sort_key(format, range_->greatest));
  values[0] = from_double(format, random.uniform(low, high));
  if (!admits(values) || std::isinf(high - low) || random.below(2) == 0) {
    values[0] =
        from_sort_key(format, range_->least + up_to(random, range_->greatest - range_->least));
  }
  return values;
}

// The encodings, as plain numbers, that a run through these values may use: those of one sign.
KeyRange Sampler::room_for(const Values& values, std::size_t axis) const {
  const Format& format = *formats_[axis];
  const Bits sign = values[axis] & format.sign_bit();
  Bits a = sort_key(format, sign);
  Bits b = sort_key(format, sign | (format.sign_bit() - 1));
  if (format.is_floating() && format.is_finite(values[axis])) {
    b = sort_key(format, sign | format.largest_finite());
  }
  if (range_ && axis == 0) {
    a = std::clamp(a, range_->least, range_->greatest);
    b = std::clamp(b, range_->least, range_->greatest);
  }
  a = from_sort_key(format, a);
  b = from_sort_key(format, b);
  return {std::min(a, b), std::max(a, b)};
}

Run Sampler::draw_run(Random& random, std::size_t count) const {
  const Values first = draw(random);
  return run_from(first, axes_[random.below(axes_.size())], ~Bits{0}, random, count);
}

Run Sampler::run_from(const Values& first, std::size_t axis, Bits widest_stride, Random& random,
                      std::size_t count) const {
  Run run{first, axis};
  const Format& format = *formats_[run.axis];
  Bits& start = run.first[run.axis];
  const KeyRange room = room_for(run.first, run.axis);
  run.count = std::min<Bits>(count - 1, room.greatest - room.least) + 1;

  // A run spans at most 1/16 of a binade, or 1/128 where the screen needs more precision. Next to
  // a power of two, where zeros and branch points lie, it spans that share of the distance to it.
  const int exponent = decode(format, start).exponent;
  const int precision = format.is_floating() ? format.precision : exponent;
  const bool wide = format.is_floating() ? precision > kF32.precision : is_fitted();
  const bool finely_fitted = wide && is_fitted();
  const int nearness = finely_fitted && format.is_floating() ? leading_like_bits(format, start) : 0;
  const int span_bits = std::max(0, precision - nearness - (wide ? 8 : 5));
  // There, and among small integers, values are too far apart for a polynomial, and few.
  if (finely_fitted) run.count = std::min<Bits>(run.count, Bits{1} << span_bits);
  const int spare = std::max(0, span_bits - static_cast<int>(std::bit_width(run.count - 1)));
  const Bits widest = std::min({Bits{1} << (spare - random.between(0, spare / 3)), widest_stride,
                                (room.greatest - room.least) / run.count});
  run.stride = widest < 2 ? 1 : (widest / 2 + random.below(widest / 2) - 1) | 1;
  start = std::clamp(start, room.least, room.greatest - (run.count - 1) * run.stride);
  if (!subject_.references.empty() && !subject_.references[0].bits) keep_to_doubles(run, room);
  return run;
}

// Whether MPFR would have to judge every input that no polynomial covers.
bool Sampler::is_fitted() const {
  return !subject_.references.empty() && subject_.references[0].smooth && !subject_.estimator;
}

// The screen takes only integers that are doubles; single samples have the rest.
void Sampler::keep_to_doubles(Run& run, const KeyRange& room) const {
  Run kept = run;
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    if (formats_[i]->is_floating()) continue;
    const int excess =
        std::max(decode(*formats_[i], run.first[i]).exponent + 1 - kF64.precision, 0);
    kept.first[i] = run.first[i] >> excess << excess;
    if (i == run.axis) kept.stride = run.stride >> excess << excess;
  }
  if (kept.stride != 0 && kept.first[run.axis] >= room.least && admits(kept.first)) run = kept;
}

}  // namespace ulpgate
