#include "filters/charset/transcode.hpp"

#include <ratio>

#include <escpipe/catalogue.hpp>
#include <escpipe/codec.hpp>

#include "engine/core/ascii.hpp"
#include "engine/simd/instruction_set.hpp"
#include "filters/charset/recoder.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"

namespace escpipe::charset {
namespace {

class TranscodeMachine {
 public:
  static constexpr std::size_t max_burst = 128;
  using Growth = std::ratio<Recoder::growth>;

  TranscodeMachine(const Charset& from, const Charset& to, bool strict, Dialect dialect)
      : recoder_(from, to, dialect), to_(to), strict_(strict) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    recoder_.feed(byte, offset, Target{out, strict_});
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) { recoder_.finish(Target{out, strict_}); }
  void reset() { recoder_.reset(); }

  Traits traits() const {
    const bool keeps_ascii = recoder_.is_ascii_compatible();
    return {.triggers = keeps_ascii ? ascii::non_ascii : Traits{}.triggers,
            .resets_at_line_feed = keeps_ascii,
            .preserves_utf8 = to_.is_utf8(),
            .output_charset = to_.name};
  }

  bool kernel_may_run() const { return has_kernel_ && recoder_.may_convert(); }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  Progress run_kernel(std::string_view in, char* out) { return recoder_.convert(in, out); }

 private:
  struct Target {
    Emitter& out;
    bool strict;

    void bytes(std::string_view bytes) { out.put(bytes); }

    void invalid(std::uint64_t offset) {
      if (strict) out.fail(ErrorKind::invalid_text, offset, invalid_sequence);
    }

    void unmappable(char32_t code_point, std::uint64_t offset) {
      if (strict) {
        out.fail(ErrorKind::unmappable_character, offset,
                 "the target charset lacks this character");
      }
      out.put("&#");
      out.put(digits_of(code_point, 10).view());
      out.put(';');
      out.count_escape();
    }
  };

  Recoder recoder_;
  const Charset& to_;
  bool strict_;
  bool has_kernel_ = simd::in_use() != simd::InstructionSet::scalar;
};

const Charset& source_charset(const OptionReader& options, const Constraints& constraints) {
  const Charset* const named = options.charset("from");
  // Text that has been converted already leaves `from` nothing to do.
  if (named && !constraints.input_is_utf8) return *named;
  const Charset* const labelled = legacy_charset(constraints);
  return labelled ? *labelled : utf8();
}

FilterType::Passes make_transcode(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  return one_pass(std::make_unique<Codec<TranscodeMachine>>(
      source_charset(options, constraints), options.has("to") ? *options.charset("to") : utf8(),
      options.has("strict"),
      options.has("jis-variants") ? Dialect::jis_variants : Dialect::whatwg));
}

}  // namespace

std::unique_ptr<Filter> make_transcoder(const Charset& from, const Charset& to, bool strict) {
  return std::make_unique<Codec<TranscodeMachine>>(from, to, strict, Dialect::whatwg);
}

}  // namespace escpipe::charset

namespace escpipe {

FilterType transcode_type() {
  return {
      .name = "transcode",
      .help = "convert text from one charset to another",
      .options =
          {
              {"from", "LABEL",
               "the charset of the input; the default is what is known of it, or UTF-8"},
              {"to", "LABEL", "the charset of the output; the default is UTF-8"},
              {"strict", "", "invalid or unmappable text is an error"},
              {"jis-variants", "", std::string(charset::jis_variants_help)},
          },
      .make = charset::make_transcode,
      .input_charset_option = "from",
  };
}

}  // namespace escpipe
