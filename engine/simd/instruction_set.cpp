#include "engine/simd/targets.hpp"

#include <array>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe::simd {
namespace {

/// In the order of `InstructionSet`.
constexpr std::array<std::string_view, 6> set_names{"scalar", "ssse3",  "sse4",
                                                    "avx2",   "avx512", "neon"};

thread_local std::optional<InstructionSet> overridden;

// Not hwy::SupportedTargets: with nothing of libhwy in use it is not loaded, and its version 1.0
// spends 5 ms of every start on calibrating a timer.
std::vector<InstructionSet> detect() {
  std::vector sets{InstructionSet::scalar};
#if HWY_ARCH_X86
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  if ((HWY_TARGETS & HWY_SSSE3) && __builtin_cpu_supports("ssse3"))
    sets.push_back(InstructionSet::ssse3);
  if ((HWY_TARGETS & HWY_SSE4) && __builtin_cpu_supports("sse4.2"))
    sets.push_back(InstructionSet::sse4);
  if ((HWY_TARGETS & HWY_AVX2) && avx2) sets.push_back(InstructionSet::avx2);
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
                      __builtin_cpu_supports("avx512vbmi2");
  if (HWY_ARCH_X86_64 && sets.back() == InstructionSet::avx2 && avx512)
    sets.push_back(InstructionSet::avx512);
#elif HWY_ARCH_ARM_A64 && (HWY_TARGETS & HWY_NEON)
  sets.push_back(InstructionSet::neon);
#endif
  return sets;
}

InstructionSet from_environment() {
  const char* const wanted = std::getenv("ESCPIPE_KERNEL");
  if (!wanted || !*wanted) return available().back();
  std::string names;
  for (const InstructionSet set : available()) {
    if (ascii::equal_ignoring_case(name_of(set), wanted)) return set;
    names.append(names.empty() ? "" : ", ").append(name_of(set));
  }
  throw UsageError("ESCPIPE_KERNEL is " + quote(wanted) + ", but this processor has " + names);
}

}  // namespace

std::string_view name_of(InstructionSet set) { return set_names[static_cast<std::size_t>(set)]; }

std::span<const InstructionSet> available() {
  static const std::vector<InstructionSet> sets = detect();
  return sets;
}

InstructionSet in_use() {
  if (overridden) return *overridden;
  static const InstructionSet chosen = from_environment();
  return chosen;
}

Override::Override(InstructionSet set) : previous_(std::exchange(overridden, set)) {}
Override::~Override() { overridden = previous_; }

}  // namespace escpipe::simd
