// Calls the collectives of cooperative groups' tiles, in each size up to a warp.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "warp.cuh"

namespace ulpgate {

// The whole block takes part in the partition, so a tile exits only after that.
template <unsigned kSize, class F, class Result, class... Arguments>
__device__ __forceinline__ void call_in_tile(F f, unsigned char path, unsigned size, Result& result,
                                             Arguments... arguments) {
  if (size == kSize) {
    const auto tile =
        cooperative_groups::tiled_partition<kSize>(cooperative_groups::this_thread_block());
    clear_or_exit(path, result);
    result = f(tile, arguments...);
  } else if constexpr (kSize > 1) {
    call_in_tile<kSize / 2>(f, path, size, result, arguments...);
  }
}

template <class F, class T, class Result>
__device__ void drive_tile(F f, unsigned char path, unsigned char size, T value, Result& result) {
  call_in_tile<32>(f, path, size, result, value);
}

template <class F, class T>
__device__ void drive_tile(F f, unsigned char path, unsigned char size, T value, int operand,
                           T& result) {
  call_in_tile<32>(f, path, size, result, value, operand);
}

template <class Tile, class T>
__device__ T tile_shfl(const Tile& tile, T value, int rank) {
  return tile.shfl(value, rank);
}
template <class Tile, class T>
__device__ T tile_shfl_up(const Tile& tile, T value, int delta) {
  return tile.shfl_up(value, delta);
}
template <class Tile, class T>
__device__ T tile_shfl_down(const Tile& tile, T value, int delta) {
  return tile.shfl_down(value, delta);
}
template <class Tile, class T>
__device__ T tile_shfl_xor(const Tile& tile, T value, int lane_mask) {
  return tile.shfl_xor(value, lane_mask);
}

template <class Tile>
__device__ int tile_all(const Tile& tile, int predicate) {
  return tile.all(predicate);
}
template <class Tile>
__device__ int tile_any(const Tile& tile, int predicate) {
  return tile.any(predicate);
}
template <class Tile>
__device__ unsigned tile_ballot(const Tile& tile, int predicate) {
  return tile.ballot(predicate);
}

template <class Tile, class T>
__device__ T tile_reduce_add(const Tile& tile, T value) {
  return cooperative_groups::reduce(tile, value, cooperative_groups::plus<T>());
}
template <class Tile, class T>
__device__ T tile_reduce_min(const Tile& tile, T value) {
  return cooperative_groups::reduce(tile, value, cooperative_groups::less<T>());
}
template <class Tile, class T>
__device__ T tile_reduce_max(const Tile& tile, T value) {
  return cooperative_groups::reduce(tile, value, cooperative_groups::greater<T>());
}
template <class Tile, class T>
__device__ T tile_inclusive_scan(const Tile& tile, T value) {
  return cooperative_groups::inclusive_scan(tile, value);
}
template <class Tile, class T>
__device__ T tile_exclusive_scan(const Tile& tile, T value) {
  return cooperative_groups::exclusive_scan(tile, value);
}

}  // namespace ulpgate
