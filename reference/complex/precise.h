// Precise values of a complex function at a bounded cost: MPC's where it is quick, else a
// formula's.
#pragma once

#include <mpc.h>

#include <vector>

#include "reference/complex/big.h"
#include "reference/function.h"

namespace ulpgate::ref {

// A call's arguments, each with an imaginary part of +0 if it is real.
using MpcArguments = std::array<mpc_srcptr, 3>;

struct Definition {
  std::string_view shape;  // 'c' for each complex argument, and 'r' for each real one.
  std::size_t results = 2;
  // Rounds both parts toward zero, and returns MPC's ternary value. It may be null.
  int (*library)(mpc_ptr out, const MpcArguments& in) = nullptr;
  // Takes each scalar. It is used for finite arguments that are not all moderate, unless it is
  // null.
  void (*formula)(const Big* in, Big* out) = nullptr;
  // By scalar: a moderate one is zero, or from 2^-24 to 2 to this power.
  std::array<int, 4> moderate{24, 24, 24, 24};
  bool is_power = false;  // Its exponent's size amplifies the error of its base's logarithm.
  std::optional<std::size_t> angle;  // The scalar in which it is periodic.
};

// One for each part. The parts of one input, asked for in turn, cost one evaluation.
std::vector<Function> parts_of(const Definition& definition);

}  // namespace ulpgate::ref
