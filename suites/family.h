// One declaration of a real function, from which come its cases in every format.
#pragma once

#include "suites/case.h"

namespace ulpgate {

inline constexpr Type kLong{"i64", &kI64, "long long", "long"};
inline constexpr Type kUnsignedLong{"u64", &kU64, "unsigned long long", "ulong"};
inline constexpr Type kBoolean{"bool", &kBool, "bool", "int"};
// In a family's signature, the floating type of each of its cases.
inline constexpr Type kReal{"real", nullptr, "", ""};

// One of reference/functions/functions.h, whether or not it depends on the format.
class Reference {
 public:
  Reference() = default;
  Reference(Function (*make)()) : for_any_format_(make) {}
  Reference(Function (*make)(const Format&)) : for_one_format_(make) {}

  explicit operator bool() const { return for_any_format_ || for_one_format_; }
  Function in(const Format& format) const {
    return for_any_format_ ? for_any_format_() : for_one_format_(format);
  }

 private:
  Function (*for_any_format_)() = nullptr;
  Function (*for_one_format_)(const Format&) = nullptr;
};

// A signature that is cheap to declare. Unused places stay empty.
struct Shape {
  std::array<const Type*, 4> arguments{&kReal};
  std::array<const Type*, 2> results{&kReal};
  bool returns_void = false;
};
inline constexpr Shape kBinary{.arguments = {&kReal, &kReal}};
inline constexpr Shape kTernary{.arguments = {&kReal, &kReal, &kReal}};
inline constexpr Shape kQuaternary{.arguments = {&kReal, &kReal, &kReal, &kReal}};
inline constexpr Shape kRealAndInt{.arguments = {&kReal, &kInt}};

struct Family {
  std::string_view name;
  Shape shape;
  Reference reference;
  Reference second_reference;  // For a second result.
  // CUDA's name, with "{}" where the f32 one has its "f". By default the f is at name's end.
  // One in namespace ulpgate comes from wrappers.cuh.
  std::string_view cuda;
  Version least_toolkit;  // An older one skips the case.
  Bound f32;
  Bound f64;  // An empty bound leaves that format out.
  // Adds i64 and u64 arguments, rounded to f64 and held to its bound, as Numba has them.
  bool of_integers = false;

  // These become the InputHints of each case.
  std::vector<Interval> limits;
  std::vector<Interval> typical;
  std::vector<Interval> typical_f64;  // Where the wider format has a wider range.
  std::vector<Point> (*landmarks)(const Format& format) = nullptr;
  Point (*draw)(Random& random, const Format& format) = nullptr;
};

// Equal neighbours are written once: (f32, f32) is "f32", and (f32, i32) is "f32_i32".
std::string id_of(std::string_view suite, const Signature& signature, std::string_view name);

void add_family(std::vector<Case>& cases, std::string_view suite, const Family& family);

}  // namespace ulpgate
