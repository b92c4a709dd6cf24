#include <array>
#include <memory>
#include <ratio>

#include <escpipe/catalogue.hpp>
#include <escpipe/codec.hpp>

#include "engine/simd/byte_finder.hpp"
#include "filters/charset/character_stream.hpp"
#include "filters/html/encode_kernel.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"

namespace escpipe::html {
namespace {

using charset::Character;

/// No reference is more than `MaxGrowth` times as long as its character.
template <int MaxGrowth>
class EncodeMachine {
 public:
  static constexpr std::size_t max_burst = 2 * Escaper::longest_reference;
  using Growth = std::ratio<MaxGrowth>;

  explicit EncodeMachine(const EncodeRules& rules) : escaper_(rules) {}

  void feed(std::uint8_t byte, std::uint64_t /*offset*/, Emitter& out) {
    if (characters_.held() == 0 && !escaper_.replacement(byte).empty())
      return write_byte(byte, out);
    characters_.push(byte,
                     [&](const Character& c, std::string_view bytes) { write(c, bytes, out); });
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) {
    characters_.flush([&](const Character& c, std::string_view bytes) { write(c, bytes, out); });
  }
  void reset() { characters_.reset(); }

  Traits traits() const {
    return {.triggers = escaper_.triggers(), .resets_at_line_feed = true, .preserves_utf8 = true};
  }

  bool kernel_may_run() const { return kernel_ && characters_.held() == 0; }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return triggers_.copy_until(in, out);
  }
  Progress run_kernel(std::string_view in, char* out) const { return kernel_(escaper_, in, out); }

 private:
  void write_byte(std::uint8_t byte, Emitter& out) const {
    ShortText replacement = escaper_.replacement(byte);
    out.put(replacement.view());
    if (replacement.size() > 1) out.count_escape();
  }

  void write(const Character& character, std::string_view bytes, Emitter& out) const {
    if (character.code_point < 0x80) return write_byte(character.code_point, out);
    std::array<char, Escaper::longest_reference> buffer;
    const std::string_view reference(buffer.data(),
                                     escaper_.write_reference(character.code_point, buffer.data()));
    out.put(reference.empty() ? bytes : reference);
    if (!reference.empty()) out.count_escape();
  }

  Escaper escaper_;
  charset::CharacterStream characters_{charset::utf8()};
  EncodeKernel kernel_ = choose_encode_kernel(escaper_);
  simd::ByteFinder triggers_{traits().triggers};
};

EncodeRules encode_rules(const OptionReader& options) {
  using enum EncodeRules::NonAscii;
  options.combines_only("dotnet", {"set"});
  const std::string_view set = options.value("set");
  if (options.has("dotnet")) {
    if (set == "text")
      throw UsageError("'dotnet' contradicts 'set=text'; it combines only with set=attribute");
    if (set == "attribute") return {.markup = ByteSet("&<\"'")};
    return {.markup = ByteSet("&<>\"'"), .non_ascii = dotnet};
  }

  // https://html.spec.whatwg.org/multipage/parsing.html#escapingString
  const std::string_view form = options.value("non-ascii");
  return {
      .markup = ByteSet(set == "text"        ? "&<>"
                        : set == "attribute" ? "&<>\""
                                             : "&<>\"'"),
      .no_break_space = !set.empty(),
      .non_ascii = form == "decimal" ? decimal
                   : form == "hex"   ? hex
                   : form == "named" ? named
                                     : literal,
  };
}

std::unique_ptr<Filter> make_encoder(const EncodeRules& rules) {
  if (rules.non_ascii == EncodeRules::NonAscii::named) {
    return std::make_unique<Codec<EncodeMachine<longest_name / 2>>>(rules);
  }
  return std::make_unique<Codec<EncodeMachine<sizeof "&quot;" - 1>>>(rules);
}

FilterType::Passes make_html_encode(const Options& given, const Constraints& constraints) {
  const EncodeRules rules = encode_rules(OptionReader(given));
  // In most charsets markup is spelled as in ASCII, and can be escaped without reading the rest.
  const charset::Charset* const labelled = legacy_charset(constraints);
  const bool reads_text = rules.no_break_space ||
                          rules.non_ascii != EncodeRules::NonAscii::literal ||
                          (labelled && !labelled->is_ascii_compatible());
  return reads_text ? in_utf8(constraints, make_encoder(rules)) : one_pass(make_encoder(rules));
}

}  // namespace
}  // namespace escpipe::html

namespace escpipe {

FilterType html_encode_type() {
  return {
      .name = "html-encode",
      .help = "write character references for & < > \" '",
      .options =
          {
              {"set",
               "NAME",
               "escape as the HTML Standard serialises text or an attribute",
               {"text", "attribute"}},
              {"non-ascii",
               "FORM",
               "also write references for non-ASCII characters",
               {"decimal", "hex", "named"}},
              {"dotnet", "",
               "do exactly as HttpUtility.HtmlEncode, or with set=attribute HtmlAttributeEncode"},
          },
      .make = html::make_html_encode,
  };
}

}  // namespace escpipe
