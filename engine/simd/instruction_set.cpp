#include "engine/simd/targets.hpp"

#include <hwy/targets.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe::simd {
namespace {

struct Description {
  std::string_view name;
  std::int64_t highway_target;
};

/// In the order of `InstructionSet`.
constexpr std::array<Description, 5> descriptions{{{"scalar", 0},
                                                   {"ssse3", HWY_SSSE3},
                                                   {"sse4", HWY_SSE4},
                                                   {"avx2", HWY_AVX2},
                                                   {"neon", HWY_NEON}}};

thread_local std::optional<InstructionSet> overridden;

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

std::string_view name_of(InstructionSet set) {
  return descriptions[static_cast<std::size_t>(set)].name;
}

std::span<const InstructionSet> available() {
  static const std::vector<InstructionSet> sets = [] {
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    std::vector found{InstructionSet::scalar};
    for (std::size_t i = 0; i < descriptions.size(); ++i) {
      if (usable & descriptions[i].highway_target) found.push_back(static_cast<InstructionSet>(i));
    }
    return found;
  }();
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
