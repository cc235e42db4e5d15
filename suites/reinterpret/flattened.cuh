// Sees a matrix of arrays of doubles as one rank-3 array of doubles, as Kokkos does.
#pragma once

#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/type_traits>

#include "group.cuh"

namespace ulpgate::flattened {

using namespace cuda::std;

constexpr int kLength = 32;
using Element = array<double, kLength>;
using Matrix = dextents<int, 2>;
using Cube = extents<int, dynamic_extent, dynamic_extent, kLength>;

// Returns y(i, j, k), and x(i, j)[k] through the pointer.
template <class Nested, class Flat>
__device__ double read_both(Nested x, Flat y, int i, int j, int k, double* nested) {
  static_assert(Nested::rank() == 2 && Nested::rank_dynamic() == 2);
  static_assert(Flat::rank() == 3 && Flat::rank_dynamic() == 2);
  static_assert(Flat::static_extent(0) == dynamic_extent && Flat::static_extent(2) == kLength);
  static_assert(is_same_v<typename Flat::value_type, double>);
  static_assert(is_same_v<decltype(x(i, j)[k]), const double&>);
  static_assert(sizeof(Element) == kLength * sizeof(double) && alignof(Element) == alignof(double));
  static_assert(Cube(4, 5).extent(0) == 4 && Cube(4, 5).extent(1) == 5);
  const bool extents_agree = x.extent(0) == y.extent(0) && x.extent(1) == y.extent(1) &&
                             y.extent(2) == kLength && y.size() == x.size() * kLength;
  *nested = extents_agree ? x(i, j)[k] : 0;
  return y(i, j, k);
}

template <class Layout>
__device__ auto as_arrays(const double* data, int rows, int columns) {
  return mdspan<const Element, Matrix, Layout>(reinterpret_cast<const Element*>(data), rows,
                                               columns);
}

inline __device__ double right(const double* data, int rows, int columns, int i, int j, int k,
                               double* nested) {
  return read_both(as_arrays<layout_right>(data, rows, columns),
                   mdspan<const double, Cube, layout_right>(data, rows, columns), i, j, k, nested);
}

// Since Kokkos 4.4 an array's doubles stay together.
inline __device__ double left(const double* data, int rows, int columns, int i, int j, int k,
                              double* nested) {
  const layout_stride::mapping<Cube> mapping(Cube(rows, columns),
                                             array<int, 3>{kLength, kLength * rows, 1});
  return read_both(as_arrays<layout_left>(data, rows, columns),
                   mdspan<const double, Cube, layout_stride>(data, mapping), i, j, k, nested);
}

// Up to Kokkos 4.3 they were a whole matrix apart, and an element was a proxy.
struct StridedAccessor {
  struct reference {
    const double* first;
    int stride;
    __device__ const double& operator[](int k) const { return first[k * stride]; }
  };
  using element_type = const Element;
  using data_handle_type = const double*;
  using offset_policy = StridedAccessor;

  int stride;
  __device__ reference access(const double* data, size_t at) const { return {data + at, stride}; }
  __device__ const double* offset(const double* data, size_t at) const { return data + at; }
};

inline __device__ double left_strided(const double* data, int rows, int columns, int i, int j,
                                      int k, double* nested) {
  const mdspan<const Element, Matrix, layout_left, StridedAccessor> x(
      data, layout_left::mapping<Matrix>(Matrix(rows, columns)), StridedAccessor{rows * columns});
  return read_both(x, mdspan<const double, Cube, layout_left>(data, rows, columns), i, j, k,
                   nested);
}

// The block has the array's extents, and each thread brings one double of it.
template <class F>
__device__ void drive(F f, const double& own, int i, int j, int k, double& flat, double& nested) {
  as_literal<4>(blockDim.z, [&](int rows) {
    as_literal<5>(blockDim.y, [&](int columns) {
      flat = f(&own - rank_in_block(), rows, columns, i, j, k, &nested);
    });
  });
}

}  // namespace ulpgate::flattened
