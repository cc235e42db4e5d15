// NVIDIA's special function unit: the approximate instructions, computed from a profile's tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace ulpgate::sfu {

struct Profile;

// An empty path gives the shipped default, and "nominal" the shipped nominal profile. Throws
// UsageError for a bad file.
std::shared_ptr<const Profile> load_profile(const std::string& path);
// "nominal" or its card, then a digest that changes whenever the coefficients do.
std::string name_of(const Profile& profile);
bool is_measured(const Profile& profile);

enum class Operation : std::uint8_t { ex2, lg2, rcp, rsqrt, sqrt, sin, cos, tanh };

struct Context {
  const Profile* profile = nullptr;
  bool ftz = false;
  // If not zero, this seeds an error within the documented tolerance, different in every lane.
  std::uint64_t nudge = 0;
};

// Whole instructions, with what ptxas wraps around the unit, on the bits of `count` lanes.
// `out` may be the same array as an input.
void approx_f32(Operation operation, const Context& context, const std::uint32_t* in,
                std::uint32_t* out, std::size_t count);
// div.approx, or div.full.
void divide_f32(bool full, const Context& context, const std::uint32_t* dividend,
                const std::uint32_t* divisor, std::uint32_t* out, std::size_t count);
// rcp.approx.ftz.f64 and rsqrt.approx{.ftz}.f64.
void approx_f64(Operation operation, const Context& context, const std::uint64_t* in,
                std::uint64_t* out, std::size_t count);
// ex2 and tanh on f16 or bf16.
void approx_16(Operation operation, bool bfloat, const Context& context, const std::uint16_t* in,
               std::uint16_t* out, std::size_t count);

}  // namespace ulpgate::sfu
