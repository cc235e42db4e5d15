// Calls a function of which only the PTX prototype is known, by copying the bytes of each value.
#pragma once

#define ULPGATE_MUST_FIT(condition) static_assert(condition, "ulpgate_other_signature")

namespace ulpgate::foreign {

template <int kBytes, int kAlignment>
struct alignas(kAlignment) Struct {
  unsigned char bytes[kBytes];
};

template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

// PTX passes a narrow scalar in the low bytes of a word.
template <class Slot, class Value>
constexpr bool kFits = sizeof(Slot) == sizeof(Value) ||
                       (kSame<Slot, unsigned> && sizeof(Value) < 4);

template <class Slot, class Value>
__device__ __forceinline__ Slot pass(const Value& value) {
  ULPGATE_MUST_FIT((kFits<Slot, Value>));
  if constexpr (kSame<Slot, unsigned> && (kSame<Value, signed char> || kSame<Value, short>)) {
    return value;
  } else {
    Slot slot{};
    memcpy(&slot, &value, sizeof(value));
    return slot;
  }
}

template <class Value, class Slot>
__device__ __forceinline__ Value receive(const Slot& slot) {
  ULPGATE_MUST_FIT((kFits<Slot, Value>));
  if constexpr (kSame<Slot, unsigned> && kSame<Value, bool>) {
    return slot != 0;
  } else {
    Value value;
    memcpy(&value, &slot, sizeof(value));
    return value;
  }
}

template <auto function, class Result, class Prototype = decltype(function)>
struct Caller;

template <auto function, class Result, class Returned, class... Slots>
struct Caller<function, Result, Returned (*)(Slots...)> {
  template <class... Arguments>
  static __device__ __forceinline__ Result call(Arguments... arguments) {
    ULPGATE_MUST_FIT(sizeof...(Slots) == sizeof...(Arguments));
    ULPGATE_MUST_FIT((kSame<Result, void> == kSame<Returned, void>));
    if constexpr (kSame<Result, void>) {
      function(pass<Slots>(arguments)...);
    } else {
      return receive<Result>(function(pass<Slots>(arguments)...));
    }
  }
};

}  // namespace ulpgate::foreign
