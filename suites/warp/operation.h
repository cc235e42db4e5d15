// One declaration of a warp-wide operation, from which comes its case for each type.
#pragma once

#include "suites/warp/lane_values.h"

namespace ulpgate::warp {

// How the callable is called. Each has its driver in warp.cuh or warp_tiles.cuh.
enum class Form : std::uint8_t {
  collective,       // (mask, value)
  with_predicate,   // (mask, value, int* predicate)
  shuffle,          // (mask, value, operand, width)
  tile_collective,  // (tile, value)
  tile_shuffle,     // (tile, value, operand)
};

struct Operation {
  std::string_view name;
  std::string_view callable;
  Form form = Form::collective;
  Model model = nullptr;
  DrawValues values = nullptr;
  std::vector<Type> types;
  std::optional<Type> result;  // If it is not the value's type.
  std::string_view source;
  int least_architecture = 0;
  Bits padding = 0;  // These bits of a value are random, and the model does not see them.
};

void add_cases(std::vector<Case>& cases, const Operation& operation);
void add_active_mask(std::vector<Case>& cases, std::string_view source);

}  // namespace ulpgate::warp
