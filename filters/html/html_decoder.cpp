#include "filters/html/html_decoder.hpp"

#include <memory>
#include <ratio>
#include <type_traits>

#include <escpipe/catalogue.hpp>
#include <escpipe/codec.hpp>

#include "engine/core/ascii.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/html/decode_kernel.hpp"
#include "filters/html/dotnet_reference_machine.hpp"
#include "filters/html/reference_machine.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"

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

std::unique_ptr<Filter> make_dotnet_decoder(ReferenceRules rules) {
  // .NET and the standard agree on classic names and on numbers that are no parse error. These
  // rules make the kernel leave everything else to the machine.
  rules.strict = rules.classic_names = true;
  return std::make_unique<Codec<DecodeMachine<DotnetReferenceMachine>>>(rules);
}

FilterType::Passes make_html_decode(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  options.combines_only("dotnet", {"keep", "repeat"});
  const ReferenceRules rules{
      .attribute = options.has("attribute"),
      .semicolon = options.has("semicolon"),
      .strict = options.has("strict"),
      .keep = (constraints.keep - ascii::non_ascii) | options.characters("keep"),
      .keep_noncharacters = constraints.keep_noncharacters,
      .surrogates = options.has("surrogates"),
  };

  FilterType::Passes passes = conversion_to_utf8(constraints);
  for (std::size_t pass = 0; pass < options.passes(); ++pass) {
    passes.push_back(options.has("dotnet")
                         ? make_dotnet_decoder(rules)
                         : std::make_unique<Codec<DecodeMachine<ReferenceMachine>>>(rules));
  }
  return passes;
}

}  // namespace

FilterType decode_type() {
  return {
      .name = "html-decode",
      .help = "decode character references",
      .options =
          {
              {"attribute", "",
               "use the rule for attribute values, which leaves ?a=1&copy=2 intact"},
              {"semicolon", "", "a name counts only with its semicolon"},
              {"keep", "CHARS", "references to these ASCII characters stay"},
              {"surrogates", "", "join the references of a high and a low surrogate"},
              {"strict", "", "a parse error in a reference is an error"},
              {"repeat", "N", "make N passes, 1 to 8"},
              {"dotnet", "", "do exactly as HttpUtility.HtmlDecode"},
          },
      .make = make_html_decode,
  };
}

}  // namespace escpipe::html
