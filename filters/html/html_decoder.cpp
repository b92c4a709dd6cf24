#include "filters/html/html_decoder.hpp"

#include <ratio>
#include <type_traits>

#include "engine/core/codec.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/html/decode_kernel.hpp"
#include "filters/html/dotnet_reference_machine.hpp"
#include "filters/html/reference_machine.hpp"
#include "filters/html/reference_match.hpp"

namespace escpipe::html {
namespace {

template <class Reference>
class DecodeMachine {
 public:
  static constexpr std::size_t max_burst = Reference::max_burst + 1;
  /// "&nGt;" is six bytes of UTF-8.
  using Growth = std::ratio<6, 5>;

  explicit DecodeMachine(const ReferenceRules& rules) : kernel_(rules), reference_(rules) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    if (reference_.active() && reference_.feed(byte, out)) return;
    byte == '&' ? reference_.begin(offset) : out.put(byte);
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) {
    if (reference_.active()) reference_.finish(out);
  }
  void reset() { reference_.reset(); }

  Traits traits() const {
    // For .NET a line feed may stand within a number.
    return {.triggers = ByteSet("&"),
            .resets_at_line_feed = !std::is_same_v<Reference, DotnetReferenceMachine>,
            .preserves_utf8 = true};
  }

  bool kernel_may_run() const { return kernel_ && !reference_.active(); }
  std::size_t unfinished_suffix(std::string_view bytes) const {
    return unfinished_reference(bytes);
  }
  bool drop_lone_opener() {
    const bool drops = kernel_ && reference_.just_begun();
    if (drops) reference_.reset();
    return drops;
  }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return triggers_.copy_until(in, out);
  }
  Progress run_kernel(std::string_view in, char* out) { return kernel_.run(in, out); }

 private:
  DecodeKernel kernel_;
  Reference reference_;
  simd::ByteFinder triggers_{traits().triggers};
};

}  // namespace

std::unique_ptr<Filter> make_decoder(const ReferenceRules& rules) {
  return std::make_unique<Codec<DecodeMachine<ReferenceMachine>>>(rules);
}

std::unique_ptr<Filter> make_dotnet_decoder(const ByteSet& keep) {
  // .NET and the standard agree on classic names and on numbers that are no parse error. These
  // rules make the kernel leave everything else to the machine.
  const ReferenceRules rules{.strict = true, .classic_names = true, .keep = keep};
  return std::make_unique<Codec<DecodeMachine<DotnetReferenceMachine>>>(rules);
}

}  // namespace escpipe::html
