#include "reference/screen/screen.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace ulpgate {
namespace {

// For fewer inputs, MPFR is quicker than the tables of a wave.
constexpr std::size_t kShortestWave = 16;

// Wider integers may have more bits than a double.
bool are_doubles(std::span<const Format* const> formats, const Run& segment) {
  for (std::size_t i = 0; i < formats.size(); ++i) {
    if (formats[i]->is_floating() || formats[i]->width <= kF64.precision) continue;
    const int exponent = decode(*formats[i], segment.first[i]).exponent;
    const Bits used = segment.first[i] | (i == segment.axis ? segment.stride : 0);
    if (used != 0 && exponent - std::countr_zero(used) > kF64.precision) return false;
  }
  return true;
}

bool are_f32_nans(const std::byte* results, std::size_t count) {
  const auto* const bits = reinterpret_cast<const std::int32_t*>(results);
  std::int32_t negative_if_all = -1;
  for (std::size_t i = 0; i < count; ++i) negative_if_all &= 0x7f800000 - (bits[i] & 0x7fffffff);
  return negative_if_all < 0;
}

}  // namespace

Real sum_of(double high, double low, int scale) {
  Real sum = decode(kF64, std::bit_cast<Bits>(high));
  const Real small = decode(kF64, std::bit_cast<Bits>(low));
  if (sum.is_zero()) return sum;
  if (!small.is_zero()) {
    const int shift = sum.exponent - small.exponent;
    const Uint128 part = shift < 127 ? small.significand >> shift : 0;
    const Uint128 addend = part | (shift >= 127 || part << shift != small.significand ? 1 : 0);
    sum.significand += sum.negative == small.negative ? addend : -addend;
    if (sum.significand >> 127 == 0) {
      sum.significand <<= 1;
      --sum.exponent;
    }
  }
  sum.exponent += scale;
  return sum;
}

void Screen::start(const Run& segment) {
  segment_ = segment;
  first_ = to_point(arguments_, segment.first);
  const Stretch stretch{first_, to_point(arguments_, segment.at(segment.count - 1)), segment.axis};
  const double x = first_[segment.axis];
  const bool moves = segment.count > 1 && std::isfinite(x);
  spacing_ = moves ? to_double(*arguments_[segment.axis], segment.at(1)[segment.axis]) - x : 0;
  current_ = 0;
  method_ = Method::fitted;
  pieces_.assign(1, {.end = segment.count});

  if (!function_.bits && !are_doubles(arguments_, segment)) return;
  if (function_.bits || function_.exact) {
    method_ = function_.bits ? Method::bits : Method::exact;
    pieces_[0].kind = Piece::Kind::enclosed;
  } else if (spacing_ == 0) {  // NaNs or flushed values, which no reference tells apart.
    pieces_[0].kind = Piece::Kind::flat;
    pieces_[0].value =
        evaluate(function_.precise, MpArguments(arguments_, segment.first), *rules_.format);
  } else if (!rules_.format->is_floating()) {
    return;
  } else if (function_.wave && function_.wave->applies(stretch)) {
    if (segment.count >= kShortestWave) start_wave(stretch);
  } else if (function_.smooth) {
    start_fitted();
  }
}

void Screen::start_fitted() {
  pieces_ = fit({.arguments = arguments_,
                 .result = rules_.format,
                 .segment = segment_,
                 .evaluators = {&function_.precise},
                 .smooth = &function_.smooth});
}

void Screen::start_wave(const Stretch& stretch) {
  const Wave& wave = *function_.wave;
  method_ = Method::wave;
  phases_.prepare(wave.angle, stretch.first[stretch.axis], spacing_, segment_.count,
                  is_wide(*rules_.format));
  FitRequest request{arguments_, rules_.format, segment_, {}, true};
  if (wave.a) request.evaluators.push_back(&wave.a);
  if (wave.b) request.evaluators.push_back(&wave.b);
  if (request.evaluators.empty()) {
    pieces_[0].kind = Piece::Kind::enclosed;
  } else {
    pieces_ = fit(request);
  }
}

std::size_t Screen::reach(std::size_t offset) {
  while (piece().end <= offset) ++current_;
  return piece().end;
}

void Screen::load(std::size_t offset, std::size_t count, const std::byte* got) {
  offset_ = offset;
  count_ = count;
  got_ = got;
  enclosed_ = false;
}

void Screen::enclose_block() {
  if (std::exchange(enclosed_, true)) return;
  if (method_ == Method::exact) {
    enclose_exactly();
  } else if (method_ == Method::wave) {
    enclose(function_.wave->form, phases_, piece(), offset_, count_, wave_scratch_, enclosure_);
  } else if (is_flat()) {
    enclose_flat();
  } else {
    enclosure_.scale = piece().scale;
    enclose(piece().polynomials[0], offset_, count_, enclosure_);
  }
}

void Screen::enclose_flat() {
  const Real& value = piece().value;
  const bool finite = value.kind == Real::Kind::finite;
  enclosure_.scale = finite ? scale_for(*rules_.format, value.exponent) : 0;
  const DoubleDouble y = finite ? to_double_double(value, enclosure_.scale)
                                : DoubleDouble{std::bit_cast<double>(encode(kF64, value))};
  std::fill_n(enclosure_.high.data(), count_, y.high);
  std::fill_n(enclosure_.low.data(), count_, y.low);
  enclosure_.has_low = true;
  enclosure_.absolute = 0;
  enclosure_.relative = (value.significand & 1) != 0 ? 0x1p-100 : 0;
}

void Screen::enclose_exactly() {
  DoubleColumns columns{};
  for (std::size_t a = 0; a < arguments_.size(); ++a) {
    double* column = number_columns_[a].data();
    columns[a] = column;
    if (a != segment_.axis || spacing_ == 0) {
      std::fill_n(column, count_, first_[a]);
      continue;
    }
    const double start = first_[a] + static_cast<double>(offset_) * spacing_;
    const double spacing = spacing_;
    for (int i = 0; i < static_cast<int>(count_); ++i) column[i] = start + i * spacing;
  }
  function_.exact(columns, count_, enclosure_.high.data(), enclosure_.low.data());
  enclosure_.has_low = true;
  enclosure_.scale = 0;
  enclosure_.absolute = enclosure_.relative = 0;
}

void Screen::model_bits() {
  BitColumns columns{};
  const Values start = segment_.at(offset_);
  for (std::size_t a = 0; a < arguments_.size(); ++a) {
    Bits* column = bit_columns_[a].data();
    columns[a] = column;
    const Bits stride = a == segment_.axis ? segment_.stride : 0;
    const std::size_t count = count_;
    for (std::size_t i = 0; i < count; ++i) column[i] = start[a] + i * stride;
  }
  function_.bits(columns, count_, want_.data());
}

void Screen::round_to_integers() {
  enclose_block();
  const Format& format = *rules_.format;
  // Neighbours mostly share their result, and rounding one in full is slow.
  Bits want = 0;
  double previous = 0;
  const double top = 2 * static_cast<double>(format.sign_bit());  // All beyond it saturates.
  const double bottom = format.kind == Format::Kind::signed_integer ? -top / 2 : 0;
  for (std::size_t i = 0; i < count_; ++i) {
    const double high = std::clamp(enclosure_.high[i], bottom, top);
    if (high != std::exchange(previous, high)) {
      const bool small = std::abs(high) < 0x1p62;
      const auto whole = static_cast<std::int64_t>(small ? high : 0);
      const bool fits = small && static_cast<double>(whole) == high &&
                        (whole >= 0 || format.kind == Format::Kind::signed_integer) &&
                        std::abs(high) < static_cast<double>(format.sign_bit());
      want = fits ? static_cast<Bits>(whole) & format.mask()
                  : from_double(format, high, rules_.rounding);
    }
    // Anything but the result leaves it unsettled.
    want_[i] = enclosure_.low[i] == 0 ? want : ~element(got_, format.bytes(), i);
  }
}

std::optional<Glance> Screen::glance(const Tolerance& tolerance, GlancedSteps* each) {
  if (is_unscreened() || method_ == Method::bits) return std::nullopt;
  if (method_ == Method::exact) {
    enclose_block();
    return are_identical(rules_, enclosure_, got_, count_) ? std::optional(Glance{}) : std::nullopt;
  }
  const std::size_t bytes = rules_.format->bytes();
  if (is_flat()) {
    // Some libraries make each NaN from its argument's bits.
    const bool alike = std::memcmp(got_, got_ + bytes, (count_ - 1) * bytes) == 0 ||
                       (rules_.format == &kF32 && are_f32_nans(got_, count_));
    if (!alike) return std::nullopt;
    const Measurement all = measure(rules_, element(got_, bytes, 0), piece().value);
    if (all.steps > (each != nullptr ? 0 : 2) || !conforms(all, tolerance)) return std::nullopt;
    return Glance{all.steps == 1 ? count_ : 0, all.steps == 2 ? count_ : 0, all.ulp};
  }
  if (rules_.format != &kF32 || rules_.rounding != Rounding::nearest) return std::nullopt;
  enclose_block();
  return glance_at_f32(enclosure_, got_, count_, tolerance, each);
}

void Screen::sift(const Tolerance& tolerance, Sifted& out) {
  const Format& format = *rules_.format;
  if (is_unscreened()) {
    std::fill_n(out.steps.data(), count_, kUnsettled);
  } else if (method_ != Method::bits && format.is_floating()) {
    enclose_block();
    ulpgate::sift(rules_, enclosure_, got_, count_, tolerance, out);
  } else {
    method_ == Method::bits ? model_bits() : round_to_integers();
    for (std::size_t i = 0; i < count_; ++i) {
      if (element(got_, format.bytes(), i) != want_[i]) out.steps[i] = kUnsettled;
    }
  }
}

std::optional<Bracket> Screen::bracket(std::size_t i) const {
  if (is_unscreened() || method_ == Method::bits) return std::nullopt;
  if (is_flat()) return Bracket{piece().value, piece().value};
  const double high = enclosure_.high[i];
  const double low = enclosure_.has_low ? enclosure_.low[i] : 0;
  const double radius = enclosure_.absolute + enclosure_.relative * std::abs(high);
  if (!std::isfinite(high + low + radius)) return std::nullopt;
  const auto end = [&](double side) {
    const DoubleDouble sum = radius == 0 ? DoubleDouble{high, low} : exact_sum(high, low + side);
    return sum_of(sum.high, sum.low, enclosure_.scale);
  };
  // The sum with `low` is rounded, so the interval is widened by more than that can lose.
  const double reach = radius + (radius + std::abs(low)) * 0x1p-51;
  return Bracket{end(-reach), end(reach)};
}

}  // namespace ulpgate
