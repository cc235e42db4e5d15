// Faults in warp-wide operations, each beside its sound twin. The cases bring their own headers.

template <class Half>
__device__ Half half_by_value(unsigned mask, Half value, int lane, int width) {
  return Half(__shfl_sync(mask, static_cast<int>(value), lane, width));
}
template <class Half>
__device__ Half half_by_bits(unsigned mask, Half value, int lane, int width) {
  return __ushort_as_half(__shfl_sync(mask, unsigned{__half_as_ushort(value)}, lane, width));
}

// A source beyond the warp is out of range, unless only five bits of the operand count.
template <unsigned kOperandBits>
__device__ int butterfly(unsigned mask, int value, int operand, int width) {
  const unsigned lane = ulpgate::rank_in_block() % 32;
  const unsigned source = lane ^ (operand & kOperandBits);
  return __shfl_sync(mask, value, source <= (lane | (width - 1)) ? source : lane);
}
template <unsigned kOperandBits>
__device__ int down(unsigned mask, int value, int operand, int width) {
  return __shfl_down_sync(mask, value, (operand & kOperandBits) < 32 ? operand : 0, width);
}

template <bool kBothHalves>
__device__ double in_halves(unsigned mask, double value, int lane, int width) {
  const int high = __shfl_sync(mask, __double2hiint(value), lane, width);
  const int low = __shfl_sync(mask, __double2loint(value), lane, width);
  return __hiloint2double(kBothHalves ? high : __double2hiint(value), low);
}

// The cpu device runs a warp's tiles together, so the active mask has all that have not exited.
template <bool kMasked, class Tile>
__device__ unsigned shifted_ballot(const Tile& tile, int predicate) {
  const unsigned first = ulpgate::rank_in_block() % 32 - tile.thread_rank();
  const unsigned votes = __ballot_sync(__activemask(), predicate) >> first;
  return kMasked ? votes & ~0u >> (32 - tile.size()) : votes;
}

__device__ unsigned max_swapped(unsigned mask, unsigned value) {
  return __reduce_max_sync(value, mask);
}
__device__ unsigned max_in_order(unsigned mask, unsigned value) {
  return __reduce_max_sync(mask, value);
}

// What a reading gave before the lanes parted.
__device__ unsigned active_mask_merged() {
  const unsigned present = ulpgate::block_threads() - ulpgate::rank_in_block() / 32 * 32;
  return present >= 32 ? ~0u : (1u << present) - 1;
}
template <bool kMerged>
__device__ unsigned ballot_in_branch(unsigned mask, int predicate) {
  const unsigned votes = __ballot_sync(mask, predicate);
  return kMerged && votes == mask ? active_mask_merged() : votes;
}
__device__ unsigned active_mask_read_again() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

template <unsigned long long kCompared>
__device__ bool match_bytes(unsigned mask, const ulpgate::Tagged& tagged) {
  int same;
  __match_all_sync(mask, *reinterpret_cast<const unsigned long long*>(&tagged) & kCompared, &same);
  return same;
}
__device__ bool match_with_padding(unsigned mask, const ulpgate::Tagged& tagged) {
  return match_bytes<~0ull>(mask, tagged);
}
__device__ bool match_without_padding(unsigned mask, const ulpgate::Tagged& tagged) {
  return match_bytes<0xffffffff000000ff>(mask, tagged);
}

// It names the lanes that wait elsewhere too.
__device__ unsigned ballot_of_everyone(unsigned /*mask*/, int predicate) {
  return __ballot_sync(~0u, predicate);
}

template <bool kFaulty>
__device__ double losing_signs_of_zero(unsigned mask, double value, int lane, int width) {
  const double got = __shfl_sync(mask, value, lane, width);
  return kFaulty && got == 0 ? 0.0 : got;
}
