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

void Screen::start() {
  const auto arguments = inputs_.formats();
  const Run& span = inputs_.span();
  current_ = 0;
  method_ = Method::bits;
  pieces_.resize(1);
  Piece& whole = pieces_[0];
  whole.end = span.count;
  whole.scale = 0;
  whole.kind = Piece::Kind::enclosed;
  if (function_.bits) return;

  method_ = Method::exact;
  if (!are_doubles(arguments, span)) {
    whole.kind = Piece::Kind::unscreened;
    return;
  }
  const bool has_choice =
      function_.smooth || (function_.linear && arguments[span.axis]->is_floating());
  if (function_.exact && !has_choice) return;
  const Stretch stretch = stretch_of(arguments, span);
  if (function_.exact && prefers_exact_path(stretch)) return;

  method_ = Method::fitted;
  whole.kind = Piece::Kind::unscreened;
  const double x = stretch.first[span.axis];
  const bool moves = span.count > 1 && std::isfinite(x);
  const double spacing = moves ? to_double(*arguments[span.axis], span.at(1)[span.axis]) - x : 0;
  if (spacing == 0) {  // NaNs or flushed values, which no reference tells apart.
    whole.kind = Piece::Kind::flat;
    whole.value = evaluate(function_.precise, MpArguments(arguments, span.first), *rules_.format);
  } else if (!rules_.format->is_floating()) {
    return;
  } else if (function_.wave && function_.wave->applies(stretch)) {
    if (span.count >= kShortestWave) start_wave(stretch, spacing);
  } else if (has_choice) {
    start_fitted();
  }
}

// The other paths need a single segment.
bool Screen::prefers_exact_path(const Stretch& stretch) const {
  std::array<std::array<double, 2>, kMaxScalars> ends;
  DoubleColumns columns{};
  for (std::size_t a = 0; a < inputs_.formats().size(); ++a) {
    ends[a] = {stretch.first[a], stretch.last[a]};
    columns[a] = ends[a].data();
  }
  std::array<double, 2> high;
  std::array<double, 2> low;
  function_.exact(columns, 2, high.data(), low.data());
  const Run& span = inputs_.span();
  return !std::isunordered(low[0], low[1]) ||
         (span.stride != 0 &&
          first_segment(span, *inputs_.formats()[span.axis]).count < span.count);
}

void Screen::start_fitted() {
  pieces_ = fit({.arguments = inputs_.formats(),
                 .result = rules_.format,
                 .segment = inputs_.span(),
                 .evaluators = {&function_.precise},
                 .smooth = function_.smooth ? &function_.smooth : nullptr,
                 .estimated = estimated_});
}

void Screen::start_wave(const Stretch& stretch, double spacing) {
  const Wave& wave = *function_.wave;
  method_ = Method::wave;
  phases_.prepare(wave.angle, stretch.first[stretch.axis], spacing, inputs_.span().count,
                  is_wide(*rules_.format));
  FitRequest request{inputs_.formats(), rules_.format, inputs_.span(), {}, true};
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

void Screen::load(const std::byte* got) {
  got_ = got;
  enclosed_ = answered_ = false;
}

void Screen::enclose_block() {
  if (std::exchange(enclosed_, true)) return;
  if (method_ == Method::exact) {
    enclose_exactly();
  } else if (method_ == Method::wave) {
    enclose(function_.wave->form, phases_, piece(), inputs_.offset(), inputs_.count(),
            wave_scratch_, enclosure_);
  } else if (is_flat()) {
    enclose_flat();
  } else {
    enclosure_.scale = piece().scale;
    enclose(piece().polynomials[0], inputs_.offset(), inputs_.count(), enclosure_);
  }
}

void Screen::enclose_flat() {
  const Real& value = piece().value;
  const bool finite = value.kind == Real::Kind::finite;
  enclosure_.scale = finite ? scale_for(*rules_.format, value.exponent) : 0;
  const DoubleDouble y = finite ? to_double_double(value, enclosure_.scale)
                                : DoubleDouble{std::bit_cast<double>(encode(kF64, value))};
  write_numbers(kF64, std::bit_cast<Bits>(y.high), 0, inputs_.count(), enclosure_.high.data());
  write_numbers(kF64, std::bit_cast<Bits>(y.low), 0, inputs_.count(), enclosure_.low.data());
  enclosure_.has_low = true;
  enclosure_.absolute = 0;
  enclosure_.relative = (value.significand & 1) != 0 ? 0x1p-100 : 0;
}

void Screen::enclose_exactly() {
  function_.exact(inputs_.numbers(), inputs_.count(), enclosure_.high.data(),
                  enclosure_.low.data());
  enclosure_.has_low = true;
  enclosure_.scale = 0;
  enclosure_.absolute = enclosure_.relative = 0;
}

void Screen::write_answers() {
  if (std::exchange(answered_, true)) return;
  if (method_ == Method::bits) {
    function_.bits(inputs_.encodings(), inputs_.count(), answers_.data());
  } else {
    enclose_block();
    integers_of(*rules_.format, enclosure_, got_, inputs_.count(), answers_);
  }
}

std::optional<Glance> Screen::glance(const Tolerance& tolerance, GlancedSteps* each) {
  const Format* const format = rules_.format;
  const auto exact_if = [](bool right) { return right ? std::optional(Glance{}) : std::nullopt; };
  if (knows_nothing()) return std::nullopt;
  if (is_flat()) return glance_at_flat(tolerance, each != nullptr ? 0 : 2);
  if (has_one_answer()) {
    write_answers();
    return exact_if(are_wanted(answers_, got_, format->bytes(), inputs_.count()));
  }
  if (method_ == Method::exact && (format == &kF32 || format == &kF64)) {
    enclose_block();
    return exact_if(are_identical(rules_, enclosure_, got_, inputs_.count()));
  }
  if (format != &kF32 || rules_.rounding != Rounding::nearest) return std::nullopt;
  enclose_block();
  return glance_at_f32(enclosure_, got_, inputs_.count(), tolerance, each);
}

std::optional<Glance> Screen::glance_at_flat(const Tolerance& tolerance,
                                             std::uint64_t most_steps) const {
  const std::size_t bytes = rules_.format->bytes();
  const std::size_t count = inputs_.count();
  // Some libraries make each NaN from its argument's bits.
  const bool alike = std::memcmp(got_, got_ + bytes, (count - 1) * bytes) == 0 ||
                     (rules_.format == &kF32 && are_f32_nans(got_, count));
  if (!alike) return std::nullopt;
  const Measurement all = measure(rules_, element(got_, bytes, 0), piece().value);
  if (all.steps > most_steps || !conforms(all, tolerance)) return std::nullopt;
  return Glance{all.steps == 1 ? count : 0, all.steps == 2 ? count : 0, all.ulp};
}

int Screen::least_unit() {
  if (is_flat()) return ulp_exponent(*rules_.format, piece().value);
  enclose_block();
  return ulpgate::least_unit(*rules_.format, enclosure_, inputs_.count());
}

void Screen::sift(const Tolerance& tolerance, Sifted& out) {
  const std::size_t count = inputs_.count();
  if (!knows_nothing() && !has_one_answer()) {
    enclose_block();
    return ulpgate::sift(rules_, enclosure_, got_, count, tolerance, out);
  }
  out.fill_blank(count);
  if (knows_nothing()) {
    std::fill_n(out.steps.data(), count, kUnsettled);
    return;
  }
  write_answers();
  const std::size_t bytes = rules_.format->bytes();
  if (are_wanted(answers_, got_, bytes, count)) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (element(got_, bytes, i) != answers_[i]) out.steps[i] = kUnsettled;
  }
}

std::optional<Bracket> Screen::bracket(std::size_t i) const {
  if (knows_nothing() || method_ == Method::bits) return std::nullopt;
  if (is_flat()) return Bracket{piece().value, piece().value};
  const double high = enclosure_.high[i];
  const double low = enclosure_.has_low ? enclosure_.low[i] : 0;
  const double radius = enclosure_.absolute + enclosure_.relative * std::abs(high);
  if (!std::isfinite(high + low + radius)) return std::nullopt;
  const auto end = [&](double side) {
    const DoubleDouble sum = radius == 0 ? DoubleDouble{high, low} : exact_sum(high, low + side);
    return as_evaluated(sum_of(sum.high, sum.low, enclosure_.scale), *rules_.format);
  };
  // The sum with `low` is rounded, so the interval is widened by more than that can lose.
  const double reach = radius + (radius + std::abs(low)) * 0x1p-51;
  return Bracket{end(-reach), end(reach)};
}

}  // namespace ulpgate
