// Acts out a scene around a warp-wide call: lanes exit, wait, take either arm of a branch, or loop.
#pragma once

#include "group.cuh"

namespace ulpgate {

// As scene.h numbers them.
enum LanePath : unsigned char { kExits, kWaits, kFirstArm, kSecondArm, kLoops };

__device__ __forceinline__ unsigned lane_in_warp() { return rank_in_block() % 32; }

// A plain return could be compiled to a wait at the kernel's end, which is another scene.
template <class... Results>
__device__ __forceinline__ void clear_or_exit(unsigned char path, Results&... results) {
  ((results = Results()), ...);
  if (path == kExits) asm volatile("exit;" ::: "memory");
}

// In mode literal, a whole warp makes its call through `with_literals`.
template <class Call, class Literal>
__device__ __forceinline__ void act_out(unsigned char path, unsigned long long loop, unsigned mask,
                                        Call call, Literal with_literals) {
  if (kLiteralMode && path == kFirstArm && mask == ~0u) {
    if constexpr (kLiteralMode) with_literals();
  } else if (path == kFirstArm) {
    apart<kFirstArm>([&] { call(mask); });
  } else if (path == kSecondArm) {
    apart<kSecondArm>([&] { call(mask); });
  } else if (path == kLoops) {
    unsigned looping = loop;
    for (unsigned staying = loop >> 32; looping >> lane_in_warp() & 1;
         staying = staying << 1 | staying >> 31) {
      call(looping);
      looping &= staying;
    }
  }
  // The lanes that made no call stay alive until here, so a mask that names one cannot be met.
  const unsigned present = block_threads() - (rank_in_block() - lane_in_warp());
  __syncwarp(present >= 32 ? ~0u : (1u << present) - 1);
}

template <class Call>
__device__ __forceinline__ void act_out(unsigned char path, unsigned long long loop, unsigned mask,
                                        Call call) {
  act_out(path, loop, mask, call, [&] { apart<-1>([&] { call(~0u); }); });
}

template <class F, class T, class Result>
__device__ void drive_collective(F f, unsigned char path, unsigned long long loop, unsigned mask,
                                 const T& value, Result& result) {
  clear_or_exit(path, result);
  act_out(path, loop, mask, [&](unsigned members) { result = f(members, value); });
}

template <class F, class T>
__device__ void drive_with_predicate(F f, unsigned char path, unsigned long long loop,
                                     unsigned mask, T value, unsigned& result, bool& truth) {
  clear_or_exit(path, result, truth);
  act_out(path, loop, mask, [&](unsigned members) {
    int predicate;
    result = f(members, value, &predicate);
    truth = predicate;
  });
}

template <class F, class T>
__device__ void drive_shuffle(F f, unsigned char path, unsigned long long loop, unsigned mask,
                              T value, int operand, int width, T& result) {
  clear_or_exit(path, result);
  const auto with_literals = [&] {
    as_literal<1, 2, 4, 8, 16, 32>(width, [&](int literal_width) {
      as_literal<-1, 0, 1, 5, 16, 31, 33>(
          operand, [&](int literal) { result = f(~0u, value, literal, literal_width); });
    });
  };
  act_out(
      path, loop, mask, [&](unsigned members) { result = f(members, value, operand, width); },
      with_literals);
}

// The first reading is there for a compiler to reuse wrongly after the lanes have parted.
template <class F>
__device__ void drive_active_mask(F f, unsigned char path, unsigned long long loop,
                                  unsigned judged_bits, unsigned& result, bool& saw_itself) {
  saw_itself = f() >> lane_in_warp() & 1;
  clear_or_exit(path, result);
  act_out(path, loop, 0, [&](unsigned) { result = f() & judged_bits; });
}

struct Tagged {
  signed char tag;
  int value;
};

#if __CUDA_ARCH__ >= 700
__device__ inline bool match_all_members(unsigned mask, const Tagged& tagged) {
  int same_tag, same_value;
  __match_all_sync(mask, static_cast<int>(tagged.tag), &same_tag);
  __match_all_sync(mask, tagged.value, &same_value);
  return same_tag && same_value;
}
#endif

}  // namespace ulpgate
