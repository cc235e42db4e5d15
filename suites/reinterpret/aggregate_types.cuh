// Structs and unions that the host's compiler and the device's both lay out.
#pragma once

#ifdef __CUDACC__
#define ULPGATE_EITHER __host__ __device__
#else
#include <cstring>
#define ULPGATE_EITHER
#endif

namespace ulpgate::aggregates {

// A member, or half of a 128-bit one.
using Piece = unsigned long long;

// Calls visit(address, bytes, number) for each piece.
template <class Visit, class... Members>
ULPGATE_EITHER void visit_pieces(Visit visit, const Members&... members) {
  unsigned number = 0;
  const auto split = [&](const char* member, unsigned bytes) {
    visit(member, bytes < sizeof(Piece) ? bytes : sizeof(Piece), number++);
    if (bytes > sizeof(Piece)) visit(member + sizeof(Piece), sizeof(Piece), number++);
  };
  (split(reinterpret_cast<const char*>(&members), sizeof(members)), ...);
}

struct Padded {
  unsigned char tag;
  unsigned long long word;

  static constexpr ULPGATE_EITHER Padded example() { return {200, 0x7d25933d707303e5}; }
  template <class Visit>
  ULPGATE_EITHER void each_piece(Visit visit) const {
    visit_pieces(visit, tag, word);
  }
};

// Padding inside an array's elements, between members and at the end.
struct Nested {
  struct Element {
    unsigned short count;
    unsigned char flag;
  };
  unsigned char head;
  Element elements[2];
  double real;
  unsigned char tail;

  static constexpr ULPGATE_EITHER Nested example() {
    return {0x81, {{0x8283, 0x84}, {0x8586, 0x87}}, -0.1, 0x88};
  }
  template <class Visit>
  ULPGATE_EITHER void each_piece(Visit visit) const {
    visit_pieces(visit, head, elements[0].count, elements[0].flag, elements[1].count,
                 elements[1].flag, real, tail);
  }
};

// The live member has data where the other, which is the more aligned, has padding.
union Overlaid {
  unsigned words[4];
  Padded padded;

  static constexpr ULPGATE_EITHER Overlaid example() {
    return {{0x84838281, 0x88878685, 0x8c8b8a89, 0x908f8e8d}};
  }
  template <class Visit>
  ULPGATE_EITHER void each_piece(Visit visit) const {
    visit_pieces(visit, words[0], words[1], words[2], words[3]);
  }
};

struct OverAligned {
  unsigned char head;
  alignas(32) float real;
  unsigned short tail;

  static constexpr ULPGATE_EITHER OverAligned example() { return {0x81, -0.1F, 0x8283}; }
  template <class Visit>
  ULPGATE_EITHER void each_piece(Visit visit) const {
    visit_pieces(visit, head, real, tail);
  }
};

struct WithInt128 {
  long long narrow;
  __int128_t wide;

  static constexpr ULPGATE_EITHER WithInt128 example() {
    return {-0x0102030405060708, __int128_t{0x1112131415161718} << 64 | 0x2122232425262728};
  }
  template <class Visit>
  ULPGATE_EITHER void each_piece(Visit visit) const {
    visit_pieces(visit, narrow, wide);
  }
};

// Every piece gets bits of its own.
template <class T>
ULPGATE_EITHER void fill(T& aggregate, Piece seed) {
  aggregate.each_piece([&](const char* piece, unsigned bytes, unsigned number) {
    const Piece bits = (seed ^ seed >> (8 + number)) * (2 * number + 1);
    memcpy(const_cast<char*>(piece), &bits, bytes);
  });
}

template <class T>
ULPGATE_EITHER Piece piece_of(const T& aggregate, unsigned wanted) {
  Piece bits = 0;
  aggregate.each_piece([&](const char* piece, unsigned bytes, unsigned number) {
    if (number == wanted) memcpy(&bits, piece, bytes);
  });
  return bits;
}

// The size, the alignment, and then the offset of each piece.
template <class T>
ULPGATE_EITHER Piece layout_of(const T& aggregate, unsigned wanted) {
  Piece answer = sizeof(T);
  if (wanted == 1) answer = alignof(T);
  aggregate.each_piece([&](const char* piece, unsigned /*bytes*/, unsigned number) {
    if (number + 2 != wanted) return;
    answer = piece - reinterpret_cast<const char*>(&aggregate);
  });
  return answer;
}

}  // namespace ulpgate::aggregates
