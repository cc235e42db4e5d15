// Owning MPFR numbers, and their conversions to and from Real.
#pragma once

#include <mpfr.h>

#include <array>
#include <span>

#include "reference/real.h"

namespace ulpgate {

class Mp {
 public:
  explicit Mp(mpfr_prec_t precision = 128) { mpfr_init2(value_, precision); }
  Mp(const Mp&) = delete;
  Mp& operator=(const Mp&) = delete;
  ~Mp() { mpfr_clear(value_); }

  // Implicit, so that calls read as they do in MPFR's manual.
  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }
  mpfr_srcptr operator->() const { return value_; }  // MPFR's macros look inside.

 private:
  mpfr_t value_;
};

// Exact if `out` has room for the value's bits.
void assign(mpfr_ptr out, const Real& value);
// `value` has at most 127 bits and was rounded toward zero; `inexact` says whether that cut it.
Real to_real(mpfr_srcptr value, bool inexact);

// One call's arguments, exactly, with the formats that they came in.
class MpArguments {
 public:
  MpArguments(std::span<const Format* const> formats, const Values& values);

  mpfr_srcptr operator[](std::size_t index) const { return &numbers_[index]; }
  std::size_t size() const { return formats_.size(); }
  const Format& format(std::size_t index) const { return *formats_[index]; }
  std::span<const Format* const> formats() const { return formats_; }
  const Values& values() const { return values_; }

  MpArguments(const MpArguments&) = delete;
  MpArguments& operator=(const MpArguments&) = delete;

 private:
  std::span<const Format* const> formats_;
  Values values_;
  std::array<__mpfr_struct, kMaxScalars> numbers_;
  std::array<mp_limb_t, kMaxScalars> limbs_;
};

}  // namespace ulpgate
