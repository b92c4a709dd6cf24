#include "filters/page/markup.hpp"

#include <ratio>

#include "engine/core/ascii.hpp"
#include "engine/core/codec.hpp"
#include "filters/html/reference_machine.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/page/markup_kernel.hpp"
#include "filters/page/markup_readings.hpp"

namespace escpipe::html {
namespace {

/// No non-ASCII character means anything to the tokenizer, so one may stand for its reference.
class MarkupDecoder {
 public:
  static constexpr std::size_t max_burst = ReferenceMachine::max_burst + 1;
  /// "&nGt;" makes six bytes.
  using Growth = std::ratio<6, 5>;

  explicit MarkupDecoder(const ReferenceRules& rules)
      : reference_({.semicolon = rules.semicolon, .strict = rules.strict, .keep = ascii::all}) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    started_ = true;
    if (reference_.active() && reference_.feed(byte, out)) return;
    readings_.feed(byte);
    const Place place = byte == '&' ? readings_.place() : Place::verbatim;
    if (place == Place::verbatim) return out.put(byte);
    reference_.rules().attribute = place == Place::attribute;
    // As the first character of a page, U+FEFF would be dropped as a byte order mark.
    reference_.rules().keep_bom = offset == 0;
    reference_.begin(offset);
  }

  void finish(std::uint64_t, Emitter& out) { reference_.finish(out); }

  void reset() {
    reference_.reset();
    readings_.reset();
    started_ = false;
  }

  Traits traits() const { return {.triggers = ByteSet("&"), .preserves_utf8 = true}; }

  bool kernel_may_run() const {
    return kernel_ && started_ && !reference_.active() && readings_.certain();
  }
  Progress run_kernel(std::string_view in, char* out) {
    reference_.rules().keep_bom = false;
    return kernel_(in, out, readings_, reference_.rules());
  }
  std::size_t unfinished_suffix(std::string_view in) const { return unfinished_reference(in); }

 private:
  ReferenceMachine reference_;
  Readings readings_;
  MarkupKernel kernel_ = choose_markup_kernel();
  /// The first byte is the machine's, which knows its offset.
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Filter> make_markup_decoder(const ReferenceRules& rules) {
  return std::make_unique<Codec<MarkupDecoder>>(rules);
}

}  // namespace escpipe::html
