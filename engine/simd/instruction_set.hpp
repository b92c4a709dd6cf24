#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace escpipe::simd {

/// `scalar` means no kernels: the state machines do everything. `avx512` is `avx2`, but for the
/// few kernels that are written for it too: see wide.hpp.
enum class InstructionSet { scalar, ssse3, sse4, avx2, avx512, neon };

std::string_view name_of(InstructionSet set);

/// Those that this build and this processor have, from `scalar` to the fastest.
std::span<const InstructionSet> available();

/// The one that new filters get: ESCPIPE_KERNEL's, or else the fastest.
/// Throws `UsageError` if that variable names one that is not available.
InstructionSet in_use();

/// For tests and benchmarks: filters that this thread makes meanwhile get `set`.
class Override {
 public:
  explicit Override(InstructionSet set);
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override();

 private:
  std::optional<InstructionSet> previous_;
};

/// The version of a kernel for `in_use()`; null for `scalar`. See ESCPIPE_CHOOSE_KERNEL.
template <class Kernel>
Kernel choose(Kernel ssse3, Kernel sse4, Kernel avx2, Kernel neon) {
  switch (in_use()) {
    case InstructionSet::ssse3: return ssse3;
    case InstructionSet::sse4: return sse4;
    case InstructionSet::avx2:
    case InstructionSet::avx512: return avx2;
    case InstructionSet::neon: return neon;
    default: return nullptr;
  }
}

}  // namespace escpipe::simd
