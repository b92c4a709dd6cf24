// Limits Highway to the targets that the kernels are written for: vectors of 16 or 32 bytes.
// A kernel's file includes this first, then <hwy/foreach_target.h>, then
// "engine/simd/bytes-inl.hpp".
#pragma once

#define ESCPIPE_VECTOR_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX2 | HWY_NEON)
#define HWY_DISABLED_TARGETS (~(ESCPIPE_VECTOR_TARGETS | HWY_SCALAR | HWY_EMU128))
#define HWY_COMPILE_ALL_ATTAINABLE
// No kernel uses these, so no processor is asked for them.
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
// Highway's assertions call into libhwy, of which escpipe needs nothing else.
#define HWY_IS_DEBUG_BUILD 0

#include <hwy/detect_targets.h>

#include "engine/simd/instruction_set.hpp"

/// Highway also compiles each kernel file for a portable target, which the machines make needless.
#define ESCPIPE_IS_VECTOR_TARGET (HWY_TARGET & ESCPIPE_VECTOR_TARGETS)

/// The version of HWY_NAMESPACE::`name` to use, as a `Kernel` pointer.
#define ESCPIPE_CHOOSE_KERNEL(Kernel, name)                                      \
  ::escpipe::simd::choose<Kernel>(HWY_CHOOSE_SSSE3(name), HWY_CHOOSE_SSE4(name), \
                                  HWY_CHOOSE_AVX2(name), HWY_CHOOSE_NEON(name))
