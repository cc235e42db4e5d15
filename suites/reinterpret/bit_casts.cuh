// Casts through memcpy, and integer operations on the sign bit of a floating value.
#pragma once

namespace ulpgate {

template <class To, class From>
__device__ To memcpy_cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "a cast keeps the size");
  To to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

template <class Word>
constexpr Word kSignBit = Word(1) << (8 * sizeof(Word) - 1);

template <class Word, class T>
__device__ T flip_sign(T x) {
  return memcpy_cast<T, Word>(memcpy_cast<Word>(x) ^ kSignBit<Word>);
}
template <class Word, class T>
__device__ T clear_sign(T x) {
  return memcpy_cast<T, Word>(memcpy_cast<Word>(x) & ~kSignBit<Word>);
}
template <class Word, class T>
__device__ T set_sign(T x) {
  return memcpy_cast<T, Word>(memcpy_cast<Word>(x) | kSignBit<Word>);
}

}  // namespace ulpgate
