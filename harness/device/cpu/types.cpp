#include "harness/device/cpu/types.h"

namespace ulpgate::ptx {
namespace {

using enum Type::Kind;
using Specials = FloatFormat::Specials;

constexpr Type kTypes[] = {
    {"b32", bits, 32},
    {"f32", floating, 32, 1, kSingle},
    {"u32", unsigned_integer, 32},
    {"s32", signed_integer, 32},
    {"b64", bits, 64},
    {"f64", floating, 64, 1, kDouble},
    {"u64", unsigned_integer, 64},
    {"s64", signed_integer, 64},
    {"pred", predicate, 32},
    {"b8", bits, 8},
    {"b16", bits, 16},
    {"b128", bits, 128},
    {"u8", unsigned_integer, 8},
    {"s8", signed_integer, 8},
    {"u16", unsigned_integer, 16},
    {"s16", signed_integer, 16},
    {"u16x2", unsigned_integer, 32, 2},
    {"s16x2", signed_integer, 32, 2},
    {"u8x4", unsigned_integer, 32, 4},
    {"s8x4", signed_integer, 32, 4},
    {"f16", floating, 16, 1, kHalf},
    {"f16x2", floating, 32, 2, kHalf},
    {"bf16", floating, 16, 1, kBfloat},
    {"bf16x2", floating, 32, 2, kBfloat},
    {"f32x2", floating, 64, 2, kSingle},
    {"tf32", floating, 32, 1, {8, 10}},
    {"e4m3x2", floating, 16, 2, {4, 3, Specials::nan_only}},
    {"e5m2x2", floating, 16, 2, {5, 2}},
    {"e2m3x2", floating, 16, 2, {2, 3, Specials::none}},
    {"e3m2x2", floating, 16, 2, {3, 2, Specials::none}},
    {"e2m1x2", floating, 8, 2, {2, 1, Specials::none}},
    {"ue8m0x2", floating, 16, 2, {8, 0, Specials::nan_only}},
};

}  // namespace

const Type* find_type(std::string_view name) {
  for (const Type& type : kTypes) {
    if (type == name) return &type;
  }
  return nullptr;
}

}  // namespace ulpgate::ptx
