#include "reference/screen/wave.h"

#include <algorithm>
#include <bit>

#include "reference/screen/logarithm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/wave.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// It needs the target that highway.h selects.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Dividing by less would blur a whole block, so such inputs are left to MPFR.
constexpr double kLeastDivisor = 0x1p-30;

template <class Number>
ULPGATE_INLINE Number number(double high, double low) {
  if constexpr (std::is_same_v<Number, double>) {
    return high;
  } else {
    return {high, low};
  }
}

template <class Number>
ULPGATE_INLINE Number get(const Enclosure& from, std::size_t i) {
  return number<Number>(from.high[i], from.low[i]);
}

ULPGATE_INLINE void put(Enclosure& to, std::size_t i, double value) { to.high[i] = value; }
ULPGATE_INLINE void put(Enclosure& to, std::size_t i, DoubleDouble value) {
  to.high[i] = value.high;
  to.low[i] = value.low;
}

template <class Number>
void sines(const PhaseTables& __restrict phases, bool cosines, std::size_t offset,
           std::size_t count, Enclosure& __restrict out) {
  for (std::size_t done = 0; done < count;) {
    const Phase& base = phases.coarse[(offset + done) / PhaseTables::kFine];
    const DoubleDouble sine = cosines ? base.cosine : base.sine;
    const DoubleDouble cosine = cosines ? -base.sine : base.cosine;
    const auto s = number<Number>(sine.high, sine.low);
    const auto c = number<Number>(cosine.high, cosine.low);
    const std::size_t first = (offset + done) % PhaseTables::kFine;
    const std::size_t length = std::min(count - done, PhaseTables::kFine - first);
    for (std::size_t i = 0; i < length; ++i) {
      const std::size_t k = first + i;
      put(out, done + i,
          s * number<Number>(phases.cosine_high[k], phases.cosine_low[k]) +
              c * number<Number>(phases.sine_high[k], phases.sine_low[k]));
    }
    done += length;
  }
}

// The least magnitude that is still divided by.
double least_divisor(const Enclosure& divisors, std::size_t count) {
  constexpr auto kLeast = std::bit_cast<std::int64_t>(kLeastDivisor);
  constexpr auto kOne = std::bit_cast<std::int64_t>(1.0);
  std::int64_t least = kOne;
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = __builtin_bit_cast(std::int64_t, __builtin_fabs(divisors.high[i]));
    const std::int64_t candidate = bits < kLeast ? kOne : bits;
    least = candidate < least ? candidate : least;
  }
  return std::bit_cast<double>(least);
}

void forget_near_poles(const Enclosure& __restrict divisors, std::size_t count, bool wide,
                       Enclosure& __restrict out) {
  for (std::size_t i = 0; i < count; ++i) {
    const bool near = __builtin_fabs(divisors.high[i]) < kLeastDivisor;
    out.low[i] = near ? __builtin_nan("") : wide ? out.low[i] : 0;
    out.high[i] = near ? __builtin_nan("") : out.high[i];
  }
  out.has_low = true;
}

template <class Number>
void divide(Enclosure& __restrict out, const Enclosure& __restrict divisors, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    put(out, i, get<Number>(out, i) / get<Number>(divisors, i));
}

template <class Number>
void mix(Enclosure& __restrict out, const WaveScratch& __restrict with, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    put(out, i,
        get<Number>(out, i) * get<Number>(with.cosine, i) +
            get<Number>(with.second_envelope, i) * get<Number>(with.sine, i));
  }
}

// Returns the logarithms' error.
template <class Number>
double subtract_logarithms(Enclosure& __restrict out, WaveScratch& __restrict with,
                           std::size_t count) {
  const double unit = std::ldexp(1, -out.scale);
  if constexpr (std::is_same_v<Number, DoubleDouble>) {
    const Logarithm& logarithm = Logarithm::table();
    for (std::size_t i = 0; i < count; ++i) {
      const DoubleDouble term = logarithm.of_magnitude(get<Number>(with.sine, i));
      put(out, i, get<Number>(out, i) - DoubleDouble{term.high * unit, term.low * unit});
    }
    return Logarithm::kError;
  } else {
    const hn::ScalableTag<double> d;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto sine =
          hn::Max(hn::Abs(hn::Load(d, &with.sine.high[i])), hn::Set(d, kLeastDivisor));
      hn::Store(hn::Load(d, &out.high[i]) - hn::Log(d, sine) * hn::Set(d, unit), d, &out.high[i]);
    }
    return 0x1p-45;  // Highway's is 4 ulp, of a value below 32.
  }
}

// On a coarse grid of half turns a value is exactly zero or far from it. An error that is stated
// relative to the value then leaves the zeros exact, where MPFR would be asked for every one.
void snap_zeros(const PhaseTables& phases, double zero, std::size_t count, Enclosure& out) {
  const double least = phases.least_nonzero;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_zero = __builtin_fabs(out.high[i]) < least / 2;
    out.high[i] = is_zero ? zero : out.high[i];
    out.low[i] = is_zero ? 0 : out.low[i];
  }
  out.absolute = 0;
  out.relative = 2 * phases.radius / least;
}

template <class Number>
void enclose_as(Wave::Form form, const PhaseTables& phases, const Piece& piece, std::size_t offset,
                std::size_t count, WaveScratch& scratch, Enclosure& out) {
  using Form = Wave::Form;
  // This is generous enough to cover the rounding of the operations below as well.
  const double radius = 2 * phases.radius;
  out.has_low = phases.wide;
  out.scale = piece.scale;
  out.absolute = phases.radius;
  out.relative = 0;
  if (form == Form::sine || form == Form::cosine || form == Form::tangent) {
    sines<Number>(phases, form == Form::cosine, offset, count, out);
    if (form != Form::tangent) {
      const double zero = form == Form::sine && phases.negative ? -0.0 : 0.0;
      if (phases.least_nonzero > 0) snap_zeros(phases, zero, count, out);
      return;
    }
    sines<Number>(phases, true, offset, count, scratch.cosine);
    divide<Number>(out, scratch.cosine, count);
    // The error is radius * (1 + tan^2) at most, and |tan| is at most 1 / |cos|.
    out.absolute = 2 * radius;
    out.relative = 2 * radius / least_divisor(scratch.cosine, count);
    forget_near_poles(scratch.cosine, count, phases.wide, out);
    return;
  }

  const auto& [a, b] = piece.polynomials;
  ulpgate::enclose(a, offset, count, out);
  sines<Number>(phases, false, offset, count, scratch.sine);
  if (form == Form::sum) {
    ulpgate::enclose(b, offset, count, scratch.second_envelope);
    sines<Number>(phases, true, offset, count, scratch.cosine);
    mix<Number>(out, scratch, count);
    out.absolute = a.radius + b.radius + radius * (a.magnitude + b.magnitude);
    return;
  }
  const double sine_error = radius / least_divisor(scratch.sine, count);
  if (form == Form::over_sine) {
    // Such an envelope has no zero, so its error can be stated relative to its least value.
    const double least = std::min(std::abs(out.high[0]), std::abs(out.high[count - 1])) / 2;
    divide<Number>(out, scratch.sine, count);
    out.absolute = 0;
    out.relative = a.radius / least + sine_error;
  } else {
    const double logarithm_error = subtract_logarithms<Number>(out, scratch, count);
    out.absolute = a.radius + std::ldexp(sine_error + logarithm_error, -piece.scale);
    out.relative = radius;
  }
  forget_near_poles(scratch.sine, count, phases.wide, out);
}

void enclose_wave(Wave::Form form, const PhaseTables& phases, const Piece& piece,
                  std::size_t offset, std::size_t count, WaveScratch& scratch, Enclosure& out) {
  const auto enclose = phases.wide ? enclose_as<DoubleDouble> : enclose_as<double>;
  enclose(form, phases, piece, offset, count, scratch, out);
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(enclose_wave);

void enclose(Wave::Form form, const PhaseTables& phases, const Piece& piece, std::size_t offset,
             std::size_t count, WaveScratch& scratch, Enclosure& out) {
  HWY_DYNAMIC_DISPATCH(enclose_wave)(form, phases, piece, offset, count, scratch, out);
}

}  // namespace ulpgate
#endif
