// The instructions that a calibration runs, their inputs, and what a profile predicts for them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "harness/device/cpu/sfu/sfu.h"
#include "harness/device/device.h"

namespace ulpgate::calibrate {

struct Form {
  enum class Kind : std::uint8_t { f32, f64, f16, bf16, div_approx, div_full };

  std::string_view name;  // As PTX spells it.
  Kind kind;
  sfu::Operation operation;
  bool ftz;
  std::size_t bytes = 4;  // Of each operand and of the result.

  bool is_division() const { return kind == Kind::div_approx || kind == Kind::div_full; }
  int least_architecture() const { return kind == Kind::bf16 ? 90 : 75; }
};

std::span<const Form> all_forms();
const Form& form_named(std::string_view name);  // Throws UsageError.
// The form that shows an operation's table with the least around it.
const Form& bare_form(sfu::Operation operation);

// The inputs of one launch: a ramp for each operand, all of one length.
struct Batch {
  std::vector<Ramp> operands;

  std::size_t count() const { return operands.front().count; }
  Batch slice(std::size_t first, std::size_t count) const;
};

inline constexpr std::size_t kMaxBatch = std::size_t{1} << 20;
inline constexpr int kLeastInputBits = 8;
inline constexpr int kAllInputBits = 32;

// 2^bits inputs spread over the form's domain. With 32 that is every f32 or packed input, every
// high word of an f64, or every divisor. Stored verifications depend on these staying as they are.
std::vector<Batch> sweep(const Form& form, int bits);

Bits operand_at(const Form& form, const Ramp& ramp, std::size_t index);
Bits element_at(const Form& form, const std::byte* results, std::size_t index);

// `out` is aligned for the form, and has room for the batch.
void predict(const Form& form, const sfu::Profile& profile, const Batch& batch, std::byte* out);

}  // namespace ulpgate::calibrate
