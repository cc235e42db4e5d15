#include "reference/screen/polynomial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace ulpgate {
namespace {

// Chebyshev-Lobatto points, which include both ends, then three points between them to check on.
constexpr std::size_t kFitNodes = kMaxDegree + 1;
constexpr std::array<double, 12> kNodeShares{0.0,    1.0,    0.5,    0.1464, 0.8536, 0.3087,
                                             0.6913, 0.0381, 0.9619, 0.0190, 0.4025, 0.9810};
constexpr std::size_t kNodes = kNodeShares.size();
// In anything shorter the nodes would coincide, and would save little.
constexpr std::size_t kShortestPiece = 48;
// A fit costs a batch of estimates for each result, which would settle as many inputs.
constexpr std::size_t kShortestEstimatedPiece = 4 * kEstimateBatch;
// An estimate serves as a node if it has this many bits more than the result.
constexpr int kEstimatedGuardBits = 20;
constexpr double kResidualSafety = 8;
// An envelope is multiplied by up to 2^30, so its stand-ins must lie that much further out.
constexpr int kEnvelopeMargin = 48;

using Offsets = std::array<std::size_t, kNodes>;
using Samples = std::array<Real, kNodes>;

struct Estimated {
  std::array<std::optional<Real>, kNodes> values;  // MPFR gives the others.
  double error = 0;                                // The greatest of theirs, relatively.
  bool are_final = true;                           // Each is the very value that it would give.
};

DoubleDouble value_at(const Polynomial& polynomial, double u) {
  DoubleDouble sum = polynomial.coefficients[kMaxDegree];
  for (int k = kMaxDegree - 1; k >= 0; --k)
    sum = sum * DoubleDouble{u} + polynomial.coefficients[k];
  return sum;
}

// Newton's divided differences, multiplied out.
void interpolate(const std::array<double, kNodes>& u, std::array<DoubleDouble, kNodes> y,
                 Polynomial& polynomial) {
  for (std::size_t order = 1; order < kFitNodes; ++order) {
    for (std::size_t j = kFitNodes - 1; j >= order; --j) {
      y[j] = (y[j] - y[j - 1]) / DoubleDouble{u[j] - u[j - order]};
    }
  }
  for (int j = kMaxDegree - 1; j >= 0; --j) {
    for (int k = j; k < kMaxDegree; ++k) y[k] = y[k] - y[k + 1] * DoubleDouble{u[j]};
  }
  std::copy_n(y.begin(), kFitNodes, polynomial.coefficients.begin());
}

// Drops the terms, and the low halves of terms, that are within `negligible`.
void trim(Polynomial& polynomial, bool wide, double negligible) {
  const auto size = [&](int k) { return std::abs(polynomial.coefficients[k].high); };
  polynomial.degree = kMaxDegree;
  for (; polynomial.degree > 0 && size(polynomial.degree) <= negligible; --polynomial.degree) {
    polynomial.radius += size(polynomial.degree);
    polynomial.coefficients[polynomial.degree] = {};
  }
  for (int k = polynomial.degree; k >= 0; --k) {
    // Horner's rule rounds a term once for each lower degree, and once to store it.
    const double rounding = size(k) * (k + 2) * 0x1p-52;
    if (wide && polynomial.wide_terms == 0 && (rounding > negligible || k == 0)) {
      polynomial.wide_terms = k + 1;
    }
    polynomial.radius += k < polynomial.wide_terms ? rounding * 0x1p-48 : rounding;
    polynomial.magnitude += size(k);
  }
}

class Fitter {
 public:
  explicit Fitter(const FitRequest& request)
      : request_(request),
        margin_(request.envelopes ? kEnvelopeMargin : 0),
        shortest_(request.estimated.estimator ? kShortestEstimatedPiece : kShortestPiece) {}

  std::vector<Piece> cover() {
    cover(0, request_.segment.count);
    return std::move(pieces_);
  }

 private:
  void cover(std::size_t begin, std::size_t end) {
    const std::size_t count = end - begin;
    Piece piece{.end = end};
    const std::size_t parts = count < shortest_ ? 1 : try_piece(begin, piece);
    if (parts == 1) {
      const bool continues = !pieces_.empty() && pieces_.back().kind == Piece::Kind::unscreened;
      if (continues && piece.kind == Piece::Kind::unscreened) pieces_.pop_back();
      pieces_.push_back(piece);
      return;
    }
    for (std::size_t part = 0; part < parts; ++part) {
      cover(begin + count * part / parts, begin + count * (part + 1) / parts);
    }
  }

  // Returns the number of parts to split it into; one if the piece will do.
  std::size_t try_piece(std::size_t begin, Piece& piece) const {
    const Run inputs = request_.segment.part(begin, piece.end - begin);
    if (request_.smooth != nullptr && !(*request_.smooth)(stretch_of(request_.arguments, inputs))) {
      return 2;
    }
    Offsets offsets;
    for (std::size_t j = 0; j < kNodes; ++j) {
      const auto last = static_cast<double>(piece.end - begin - 1);
      offsets[j] = begin + static_cast<std::size_t>(std::lround(kNodeShares[j] * last));
    }

    std::vector<Samples> samples(request_.evaluators.size());
    const Estimated estimated = request_.estimated.estimator ? estimate(offsets) : Estimated{};
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (!sample(*request_.evaluators[i], offsets, estimated, samples[i])) return 2;
    }
    const bool flat =
        estimated.are_final && std::ranges::count(samples[0], samples[0][0]) == kNodes;
    if (flat && !request_.envelopes) {
      piece.kind = Piece::Kind::flat;
      piece.value = samples[0][0];
      return 1;
    }
    if (std::ranges::any_of(samples, [](auto& all) { return all[0].kind != Real::Kind::finite; })) {
      return 1;
    }
    return approximate(offsets, samples, estimated.error, piece);
  }

  Estimated estimate(const Offsets& offsets) const {
    const Run& segment = request_.segment;
    const Point first = to_point(request_.arguments, segment.at(offsets[0]));
    std::array<std::array<double, kEstimateBatch>, kMaxScalars> columns;
    DoubleColumns in{};
    for (std::size_t a = 0; a < request_.arguments.size(); ++a) {
      columns[a].fill(first[a]);
      in[a] = columns[a].data();
    }
    for (std::size_t j = 1; j < kNodes; ++j) {
      columns[segment.axis][j] =
          to_double(*request_.arguments[segment.axis], segment.at(offsets[j])[segment.axis]);
    }
    std::array<Estimates, kMaxEstimated> parts;
    (*request_.estimated.estimator)(in, parts.data());

    Estimated estimated;
    const double vaguest = std::ldexp(1, -request_.result->precision - kEstimatedGuardBits);
    for (std::size_t j = 0; j < kNodes; ++j) {
      const Estimate node = parts[request_.estimated.index][j];
      if (!(node.error <= vaguest) || std::isnan(node.high)) continue;
      const Real value = or_stand_in(sum_of(node.high, node.low, node.exponent), *request_.result);
      estimated.values[j] = value;
      estimated.error = std::max(estimated.error, node.error);
      estimated.are_final &= value.is_zero() || is_stand_in(value, *request_.result);
    }
    return estimated;
  }

  // False, and early, if the values are partly saturated, infinite or NaN.
  bool sample(const Evaluator& evaluator, const Offsets& offsets, const Estimated& estimated,
              Samples& samples) const {
    const auto is_ordinary = [&](const Real& value) {
      return value.kind == Real::Kind::finite && !is_stand_in(value, *request_.result, margin_);
    };
    for (std::size_t j = 0; j < kNodes; ++j) {
      samples[j] = estimated.values[j].has_value()
                       ? *estimated.values[j]
                       : evaluate(evaluator,
                                  MpArguments(request_.arguments, request_.segment.at(offsets[j])),
                                  *request_.result, margin_);
      if (samples[j] != samples[0] && !(is_ordinary(samples[0]) && is_ordinary(samples[j]))) {
        return false;
      }
    }
    return true;
  }

  std::size_t approximate(const Offsets& offsets, const std::vector<Samples>& samples,
                          double sample_error, Piece& piece) const {
    const Format& result = *request_.result;
    int top = result.least_exponent() - 2 * kEnvelopeMargin;
    for (const Samples& values : samples) {
      for (const Real& value : values) top = value.is_zero() ? top : std::max(top, value.exponent);
    }
    piece.scale = scale_for(result, top);

    const std::size_t count = offsets[1] - offsets[0] + 1;
    const Polynomial frame{.centre = static_cast<double>(offsets[0] + offsets[1]) / 2,
                           .step = 2 / static_cast<double>(std::bit_ceil(count))};
    std::array<double, kNodes> u;
    std::array<std::array<DoubleDouble, kNodes>, 2> y;
    std::array<double, kNodes> spacing;
    for (std::size_t j = 0; j < kNodes; ++j) {
      u[j] = (static_cast<double>(offsets[j]) - frame.centre) * frame.step;
      for (std::size_t i = 0; i < samples.size(); ++i) {
        y[i][j] = to_double_double(samples[i][j], piece.scale);
      }
      spacing[j] =
          spacing_at(std::max(std::abs(y[0][j].high), std::abs(y[1][j].high)), piece.scale);
    }

    double radius = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      Polynomial& polynomial = piece.polynomials[i] = frame;
      interpolate(u, y[i], polynomial);
      double residual = 0;
      for (std::size_t j = kFitNodes; j < kNodes; ++j) {
        residual = std::max(residual, std::abs((value_at(polynomial, u[j]) - y[i][j]).high));
      }
      const double node_error = std::ldexp(
          sample_error + std::ldexp(1, -result.precision - kGuardBits), top - piece.scale);
      polynomial.radius = kResidualSafety * (residual + node_error);
      trim(polynomial, is_wide(result), std::ranges::min(spacing) * 0x1p-27);
      radius += polynomial.radius;
    }

    // Splitting pays while the piece would hand MPFR more results than a fit costs.
    double undecided = 0;
    for (const double gap : spacing) undecided += std::min(2 * radius / gap, 0x1p60) / kNodes;
    const double excess = std::max(undecided * static_cast<double>(count) / 4, undecided * 256);
    if (excess <= 1) {
      piece.kind = Piece::Kind::enclosed;
      return 1;
    }
    // Near a zero the estimate says little, and halving closes in on it fastest.
    if (std::ranges::min(spacing) * 64 < std::ranges::max(spacing)) return 2;
    return std::clamp<std::size_t>(std::lround(std::ceil(std::pow(excess, 1.0 / kFitNodes))), 2, 8);
  }

  // The distance between rounding boundaries near a value, or to zero, where the sign changes.
  double spacing_at(double magnitude, int scale) const {
    const Format& result = *request_.result;
    const double relative = std::ldexp(magnitude, -result.precision - (request_.envelopes ? 3 : 0));
    const double subnormal = std::ldexp(1, result.least_exponent() - scale);
    return std::max({relative, std::min(subnormal, magnitude), 0x1p-1000});
  }

  const FitRequest& request_;
  int margin_;
  std::size_t shortest_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Piece> fit(const FitRequest& request) { return Fitter(request).cover(); }

int scale_for(const Format& result, int exponent) {
  return is_wide(result) ? std::clamp(exponent, -900, 900) : 0;
}

DoubleDouble to_double_double(const Real& finite, int scale) {
  const double unit = std::ldexp(finite.negative ? -1 : 1, finite.exponent - scale - 53);
  const auto high = static_cast<double>(static_cast<Bits>(finite.significand >> 75));
  const auto low = static_cast<double>(static_cast<Bits>(finite.significand >> 11));
  if (finite.is_zero()) return {finite.negative ? -0.0 : 0.0};
  return exact_sum(high * unit, low * 0x1p-64 * unit);
}

}  // namespace ulpgate
