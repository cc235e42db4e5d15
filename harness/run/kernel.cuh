// Moves values of several scalars, such as complex and packed ones, between columns and registers.
#pragma once

namespace ulpgate {

template <class Value, class Scalar, class... Rest>
__device__ __forceinline__ Value join(Scalar first, Rest... rest) {
  const Scalar scalars[] = {first, rest...};
  static_assert(sizeof(scalars) == sizeof(Value), "the type is not its scalars, packed");
  Value value;
  memcpy(&value, scalars, sizeof(value));
  return value;
}

template <class Value, class Scalar, class... Rest>
__device__ __forceinline__ void split(const Value& value, Scalar& first, Rest&... rest) {
  Scalar scalars[1 + sizeof...(rest)];
  static_assert(sizeof(scalars) == sizeof(Value), "the type is not its scalars, packed");
  memcpy(scalars, &value, sizeof(value));
  int next = 0;
  first = scalars[next++];
  ((rest = scalars[next++]), ...);
}

}  // namespace ulpgate
