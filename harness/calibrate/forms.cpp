#include "harness/calibrate/forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace ulpgate::calibrate {
namespace {

using enum Form::Kind;
using enum sfu::Operation;

// The bare forms come first, in the order of sfu::Operation.
constexpr auto kForms = std::to_array<Form>({
    {"ex2.approx.ftz.f32", f32, ex2, true},        {"lg2.approx.ftz.f32", f32, lg2, true},
    {"rcp.approx.ftz.f32", f32, rcp, true},        {"rsqrt.approx.ftz.f32", f32, rsqrt, true},
    {"sqrt.approx.ftz.f32", f32, sqrt, true},      {"sin.approx.ftz.f32", f32, sin, true},
    {"cos.approx.ftz.f32", f32, cos, true},        {"tanh.approx.f32", f32, tanh, false},
    {"ex2.approx.f32", f32, ex2, false},           {"lg2.approx.f32", f32, lg2, false},
    {"rcp.approx.f32", f32, rcp, false},           {"rsqrt.approx.f32", f32, rsqrt, false},
    {"sqrt.approx.f32", f32, sqrt, false},         {"sin.approx.f32", f32, sin, false},
    {"cos.approx.f32", f32, cos, false},           {"div.approx.f32", div_approx, rcp, false},
    {"div.approx.ftz.f32", div_approx, rcp, true}, {"div.full.f32", div_full, rcp, false},
    {"div.full.ftz.f32", div_full, rcp, true},     {"rcp.approx.ftz.f64", f64, rcp, true, 8},
    {"rsqrt.approx.ftz.f64", f64, rsqrt, true, 8}, {"rsqrt.approx.f64", f64, rsqrt, false, 8},
    {"ex2.approx.f16", f16, ex2, false, 2},        {"ex2.approx.f16x2", f16, ex2, false},
    {"tanh.approx.f16", f16, tanh, false, 2},      {"tanh.approx.f16x2", f16, tanh, false},
    {"ex2.approx.ftz.bf16", bf16, ex2, true, 2},   {"ex2.approx.ftz.bf16x2", bf16, ex2, true},
    {"tanh.approx.bf16", bf16, tanh, false, 2},    {"tanh.approx.bf16x2", bf16, tanh, false},
});

// Zeros, the ends of the subnormals and of the normals, one, infinities and a NaN.
constexpr auto kSpecialValues =
    std::to_array<Bits>({0, 0x80000000, 1, 0x807fffff, 0x00800000, 0x3f800000, 0x7e800000,
                         0xff7fffff, 0x7f800000, 0xff800000, 0x7fc00001});

// What a scattered dividend would all but never meet.
void add_division_corners(int bits, std::vector<Batch>& batches) {
  const int corner_bits = std::min(bits - 4, 20);
  const std::size_t count = std::size_t{1} << corner_bits;
  const Ramp everywhere{0, Bits{1} << (32 - corner_bits), count};
  for (const Bits special : kSpecialValues) {
    batches.push_back({{{special, 0, count}, everywhere}});
    batches.push_back({{everywhere, {special, 0, count}}});
  }
  // Quotients at the edges of underflow and overflow.
  const Bits stride = Bits{1} << (23 - corner_bits);
  batches.push_back({{{0x00800000, stride, count}, {0x3f800000, stride, count}}});
  batches.push_back({{{0x7f000000, stride, count}, {0x3f000000, stride, count}}});
}

template <class Element>
Element* as(std::byte* bytes) {
  return reinterpret_cast<Element*>(bytes);
}

}  // namespace

std::span<const Form> all_forms() { return kForms; }

const Form& form_named(std::string_view name) {
  for (const Form& form : kForms) {
    if (form.name == name) return form;
  }
  throw UsageError(fmt::format("'{}' is not an instruction that this release calibrates", name));
}

const Form& bare_form(sfu::Operation operation) {
  return kForms[static_cast<std::size_t>(operation)];
}

Batch Batch::slice(std::size_t first, std::size_t count) const {
  Batch part = *this;
  for (Ramp& ramp : part.operands) ramp = {ramp.first + first * ramp.stride, ramp.stride, count};
  return part;
}

std::vector<Batch> sweep(const Form& form, int bits) {
  if (form.bytes == 2) return {{{{0, 1, std::size_t{1} << 16}}}};
  const std::size_t total = std::size_t{1} << bits;
  const std::size_t count = std::min(total, kMaxBatch);
  const Bits stride = Bits{1} << (kAllInputBits - bits) | 1;
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < total; first += count) {
    Batch batch{{{first * stride, stride, count}}};
    // The low word grows from zero, and never carries into the high one within a batch.
    if (form.kind == f64) batch = {{{first * stride << 32, stride << 32 | 4093, count}}};
    constexpr Bits kScatter = 0x9e3779b1;
    if (form.is_division()) batch = {{{first * kScatter, kScatter, count}, batch.operands[0]}};
    batches.push_back(batch);
  }
  if (form.is_division()) add_division_corners(bits, batches);
  return batches;
}

Bits operand_at(const Form& form, const Ramp& ramp, std::size_t index) {
  return (ramp.first + index * ramp.stride) & ~Bits{0} >> (64 - 8 * form.bytes);
}

Bits element_at(const Form& form, const std::byte* results, std::size_t index) {
  Bits bits = 0;
  std::memcpy(&bits, results + index * form.bytes, form.bytes);
  return bits;
}

void predict(const Form& form, const sfu::Profile& profile, const Batch& batch, std::byte* out) {
  const sfu::Context context{.profile = &profile, .ftz = form.ftz};
  const std::size_t count = batch.count();
  expand({form.bytes, {batch.operands[0]}}, out);
  if (form.is_division()) {
    std::vector<std::uint32_t> divisors(count);
    expand({form.bytes, {batch.operands[1]}}, reinterpret_cast<std::byte*>(divisors.data()));
    auto* lanes = as<std::uint32_t>(out);
    sfu::divide_f32(form.kind == div_full, context, lanes, divisors.data(), lanes, count);
  } else if (form.kind == f32) {
    sfu::approx_f32(form.operation, context, as<std::uint32_t>(out), as<std::uint32_t>(out), count);
  } else if (form.kind == f64) {
    sfu::approx_f64(form.operation, context, as<std::uint64_t>(out), as<std::uint64_t>(out), count);
  } else {
    sfu::approx_16(form.operation, form.kind == bf16, context, as<std::uint16_t>(out),
                   as<std::uint16_t>(out), count * form.bytes / 2);
  }
}

}  // namespace ulpgate::calibrate
