// css-decode: https://www.w3.org/TR/css-syntax-3/#consume-escaped-code-point
#include <memory>
#include <optional>
#include <ratio>

#include "engine/core/hex.hpp"
#include "engine/simd/skipping_machine.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/script/backslash.hpp"
#include "filters/script/unit_kernel.hpp"

namespace escpipe {
namespace script {
namespace {

bool take_newline(Cursor& in) { return in.take_line_end() || in.take("\f"); }

/// What follows a backslash. None for a line continuation, and before a non-ASCII character.
std::optional<char32_t> read_css_escape(Cursor& in) {
  if (const std::optional<char32_t> number = in.take_hex(1, 6)) {
    if (!in.take(" ") && !in.take("\t")) take_newline(in);
    const bool is_character =
        *number != 0 && !charset::is_surrogate(*number) && *number <= charset::max_code_point;
    return is_character ? *number : charset::replacement_character;
  }
  if (take_newline(in)) return std::nullopt;
  return in.take_if(ascii::is_ascii);
}

class CssDecoder {
 public:
  /// A backslash, six digits and CRLF.
  static constexpr std::size_t longest = 9;
  /// "\0" makes the three bytes of U+FFFD.
  using Growth = std::ratio<3, 2>;
  static constexpr std::size_t max_burst = 2 * longest;

  CssDecoder(const OptionReader& options, const Constraints& constraints)
      : writer_(options, constraints) {}

  ByteSet openers() const { return ByteSet("\\"); }
  Traits traits() const { return backslash_traits; }

  std::size_t rewrite(std::string_view bytes, bool last, std::uint64_t /*offset*/,
                      Emitter& out) const {
    Cursor in(bytes, last);
    in.take("\\");
    const bool ends_the_text = in.at_end();
    const std::optional<char32_t> code_point = read_css_escape(in);
    if (in.starved()) return 0;
    ends_the_text ? out.put(in.taken()) : writer_.write(code_point, in.taken(), out);
    return in.position();
  }

  Progress rewrite_run(std::string_view bytes, char* out) const {
    const bool may_be_unit =
        bytes.size() > 3 && (hex_pair(bytes[1], bytes[2]) | hex_value(bytes[3])) <= 0xFF;
    return may_be_unit ? kernel_(bytes, out) : Progress{};
  }

 private:
  CharacterWriter writer_;
  UnitKernel kernel_ = choose_css_kernel();
};

}  // namespace
}  // namespace script

FilterType css_decode_type() {
  return {
      .name = "css-decode",
      .help = "decode the backslash escapes of CSS",
      .options = {{"keep", "CHARS", "these ASCII characters stay encoded"}},
      .make =
          [](const Options& options, const Constraints& constraints) {
            return in_utf8(constraints, std::make_unique<simd::SkippingCodec<script::CssDecoder>>(
                                            OptionReader(options), constraints));
          },
  };
}

}  // namespace escpipe
