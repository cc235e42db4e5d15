// What the screen's vector loops share. It is included once for each instruction set.
#if defined(ULPGATE_SCREEN_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_SCREEN_VECTORS_INL
#undef ULPGATE_SCREEN_VECTORS_INL
#else
#define ULPGATE_SCREEN_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Integers = hn::ScalableTag<std::int64_t>;
using Vector = hn::Vec<Doubles>;
using Words = hn::Vec<Integers>;
using Mask = hn::Mask<Doubles>;
inline constexpr Doubles kDoubles;
inline constexpr Integers kIntegers;
inline constexpr hn::RebindToUnsigned<Integers> kUnsigned;
inline constexpr std::size_t kLanes = hn::MaxLanes(kDoubles);

HWY_INLINE Vector all(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Words words(std::uint64_t value) {
  return hn::Set(kIntegers, static_cast<std::int64_t>(value));
}
HWY_INLINE Words bits_of(Vector value) { return hn::BitCast(kIntegers, value); }
HWY_INLINE Vector from_bits(Words bits) { return hn::BitCast(kDoubles, bits); }
HWY_INLINE Mask holds(hn::Mask<Integers> mask) { return hn::RebindMask(kDoubles, mask); }
HWY_INLINE Words select(Mask mask, Words then, Words otherwise) {
  return hn::IfThenElse(hn::RebindMask(kIntegers, mask), then, otherwise);
}
HWY_INLINE Mask has_sign(Vector value) { return holds(bits_of(value) < words(0)); }
template <class... Masks>
HWY_INLINE Mask every(Mask first, Masks... rest) {
  return ((first = hn::And(first, rest)), ...);
}
template <class... Masks>
HWY_INLINE Mask any(Mask first, Masks... rest) {
  return ((first = hn::Or(first, rest)), ...);
}

// Reads a column of results, zero-extended, and never past its end.
class ResultReader {
 public:
  ResultReader(const std::byte* column, std::size_t bytes, std::size_t count)
      : column_(column), bytes_(bytes), whole_(count - count % kLanes) {
    if (whole_ < count)
      std::memcpy(rest_.data(), column + whole_ * bytes, (count - whole_) * bytes);
  }

  template <class Element>
  HWY_INLINE hn::Vec<hn::Rebind<Element, Integers>> load(std::size_t i) const {
    const void* const from = i < whole_ ? column_ + i * sizeof(Element) : rest_.data();
    return hn::LoadU(hn::Rebind<Element, Integers>(), static_cast<const Element*>(from));
  }

  HWY_INLINE Words at(std::size_t i) const {
    if (bytes_ == 8) return load<std::int64_t>(i);
    const hn::Rebind<std::uint32_t, Integers> halves;
    const auto narrow = bytes_ == 4   ? load<std::uint32_t>(i)
                        : bytes_ == 2 ? hn::PromoteTo(halves, load<std::uint16_t>(i))
                                      : hn::PromoteTo(halves, load<std::uint8_t>(i));
    return hn::BitCast(kIntegers, hn::PromoteTo(kUnsigned, narrow));
  }

 private:
  const std::byte* column_;
  std::size_t bytes_;
  std::size_t whole_;
  alignas(64) std::array<std::byte, kLanes * 8> rest_{};
};

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
