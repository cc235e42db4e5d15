// Faults in layouts, views and casts, each beside its sound twin.

using Word64 = unsigned long long;

// Copies a union as if its padded member were the live one.
template <class Union>
__device__ Word64 union_by_fields(const Union& given, unsigned wanted) {
  Union copy{};
  copy.padded.tag = given.padded.tag;
  copy.padded.word = given.padded.word;
  return piece_of(copy, wanted);
}
template <class Union>
__device__ Word64 union_by_bytes(const Union& given, unsigned wanted) {
  Union copy;
  memcpy(&copy, &given, sizeof(copy));
  return piece_of(copy, wanted);
}

// Only the constant is misread, as in the compiler that had this fault.
template <int kOffset, class Padded>
__device__ __noinline__ Word64 constant_word_at(const Padded& given, unsigned wanted) {
  if (wanted == 0) return given.tag;
  if (given.word != Padded::example().word) return given.word;
  Word64 word;
  memcpy(&word, reinterpret_cast<const char*>(&given) + kOffset, sizeof(word));
  return word;
}

template <int kAlignment>
struct WideMember {
  Word64 narrow;
  alignas(kAlignment) Word64 wide[2];
};
template <int kAlignment, class T>
__device__ Word64 wide_piece(const T& given, unsigned wanted) {
  WideMember<kAlignment> own;
  memcpy(&own, &given, sizeof(own));
  return wanted == 0 ? own.narrow : own.wide[wanted - 1];
}
template <int kAlignment, class T>
__device__ Word64 wide_layout(const T& /*given*/, unsigned wanted) {
  using Own = WideMember<kAlignment>;
  const Word64 answers[] = {sizeof(Own), alignof(Own), 0, kAlignment, kAlignment + 8};
  return answers[wanted];
}

__device__ signed char narrowed_word(const unsigned char* bytes, unsigned offset) {
  return reinterpret_cast<const int*>(bytes)[offset / 4];
}
__device__ signed char byte_of_word(const unsigned char* bytes, unsigned offset) {
  return reinterpret_cast<const int*>(bytes)[offset / 4] >> offset % 4 * 8;
}

__device__ int widened_byte(const unsigned char* bytes, unsigned offset) { return bytes[offset]; }
__device__ int four_bytes(const unsigned char* bytes, unsigned offset) {
  return bytes[offset] | bytes[offset + 1] << 8 | bytes[offset + 2] << 16 | bytes[offset + 3] << 24;
}

// Writes three components as four, in one memory space alone.
template <int kBytes, unsigned char kSpace>
__device__ void store_triple(unsigned char* bytes, unsigned offset, uchar3 value) {
  const unsigned char padded[] = {value.x, value.y, value.z, 0};
  const bool afflicted[] = {__isGlobal(bytes) != 0, __isShared(bytes) != 0, __isLocal(bytes) != 0};
  for (int i = 0; i < (afflicted[kSpace] && offset < 252 ? kBytes : 3); ++i) {
    bytes[offset + i] = padded[i];
  }
}

__device__ float sign_by_negation(float x) { return -x; }
__device__ float sign_by_xor(float x) {
  unsigned bits = __float_as_uint(x);
  asm("xor.b32 %0, %0, 0x80000000;" : "+r"(bits));
  return __uint_as_float(bits);
}

// Sets the quiet bit of a signalling NaN, and changes nothing else.
__device__ int quieted_bits(float x) { return __float_as_int(x) | (x != x ? 0x400000 : 0); }
__device__ int kept_bits(float x) { return __float_as_int(x); }

// Kokkos changed its left layout, so each of the two is a fault for the other.
template <bool kArraysStayTogether>
__device__ double left_offset(const double* data, int rows, int columns, int i, int j, int k,
                              double* nested) {
  const int element = i + j * rows;
  return *nested = data[kArraysStayTogether ? element * 32 + k : element + k * rows * columns];
}
