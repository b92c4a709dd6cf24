// What holds for the page filters on any bytes. For the test on tag soup and the fuzz targets.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/simd/utf8_validator.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::testing {

inline void require(bool holds, std::string_view what, std::string_view page) {
  if (!holds) throw std::logic_error(std::string(what) + " on " + printable(page));
}

/// The machine's outcome, which every kernel must give however the page is cut.
inline Outcome agreed_outcome(std::string_view pipeline, std::string_view page,
                              const Constraints& constraints = {}) {
  Pipeline machine = make_for(simd::InstructionSet::scalar, pipeline, constraints);
  Outcome expected = whole(machine, page);
  for (const simd::InstructionSet set : simd::available()) {
    Pipeline filter = make_for(set, pipeline, constraints);
    const Sizes cuts = always(1 + page.size() % 37 * (1 + page.size() % 7));
    require(whole(filter, page) == expected &&
                stream(filter, page, cuts, always(1 + page.size() % 301)) == expected,
            std::string(pipeline) + " differs under " + std::string(name_of(set)), page);
  }
  return expected;
}

inline void check_markup(std::string_view page) {
  agreed_outcome("html-decode:markup", page);
  agreed_outcome("html-decode:markup,strict", page);
  // So the first pass has neither made a reference nor moved a token's end.
  constexpr std::string_view pipeline = "html-decode:markup,charset=utf-8";
  const std::string once = make_pipeline(pipeline).apply(page);
  require(make_pipeline(pipeline).apply(once) == once, "a second pass finds more", page);
}

inline void check_to_utf8(std::string_view page) {
  agreed_outcome("to-utf8:strict", page, {.served_as = ServedAs::xml});
  const std::string once = agreed_outcome("to-utf8:fallback=shift_jis", page).output;
  require(simd::Utf8Validator().is_valid(once), "to-utf8 writes invalid UTF-8", page);
  require(make_pipeline("to-utf8:charset=utf-8").apply(once) == once, "a label is stale", page);
  const std::string sheet = agreed_outcome("to-utf8:type=css,fallback=shift_jis", page).output;
  require(make_pipeline("to-utf8:type=css,charset=utf-8").apply(sheet) == sheet,
          "a style sheet's label is stale", page);
}

inline void check_text_and_links(std::string_view page) {
  const Constraints cell{.keep = ByteSet("\t\r\n\""), .whole_values = true, .charset = "utf-8"};
  for (const char* pipeline : {"html-text", "html-links:of=a@href+a@b+script@src"}) {
    const std::string lines = agreed_outcome(pipeline, page, {.charset = "utf-8"}).output;
    require(simd::Utf8Validator().is_valid(lines), "the result is not UTF-8", page);
    require(lines.empty() || lines.ends_with('\n'), "the last line has no end", page);
    require(agreed_outcome(pipeline, page, cell).output.find_first_of("\t\r\n") == lines.npos,
            "the result would break its record", page);
  }
  agreed_outcome("html-text:only=title+p+b,skip=a", page, {.served_as = ServedAs::xml});
}

inline void check_main_content(std::string_view page) {
  const Constraints utf8{.charset = "utf-8"};
  const std::string all = '\n' + make_pipeline("html-text:noscript", utf8).apply(page);
  const auto has_text = [](std::string_view text) {
    return text.find_first_not_of(" \t\n\f\r") != text.npos;
  };
  const std::string kept = '\n' + agreed_outcome("html-text:main", page, utf8).output;
  require(has_text(kept) || !has_text(all), "nothing is kept", page);
  require(kept.ends_with('\n'), "the last line has no end", page);
  for (std::size_t start = 0, found = 0; start + 1 < kept.size();) {
    const std::size_t size = kept.find('\n', start + 1) - start;
    found = all.find(std::string_view(kept).substr(start, size + 1), found);
    require(found != all.npos, "a line is not the page's, or out of order", page);
    found += size;
    start += size;
  }
  agreed_outcome("html-links:main", page, utf8);
}

inline void check_markdown(std::string_view page) {
  const std::string markdown = agreed_outcome("html-markdown", page, {.charset = "utf-8"}).output;
  require(simd::Utf8Validator().is_valid(markdown), "the result is not UTF-8", page);
  require(markdown.empty() || markdown.ends_with('\n'), "the last line has no end", page);
  // Code needs no escapes.
  if (markdown.find('`') == markdown.npos) {
    for (std::size_t at = 0; (at = markdown.find("<script", at)) != markdown.npos; ++at) {
      require(at > 0 && markdown[at - 1] == '\\', "text has become a tag", page);
    }
  }
  const Constraints cell{.keep = ByteSet("\t\r\n"), .whole_values = true, .charset = "utf-8"};
  const std::string value = agreed_outcome("html-markdown:main", page, cell).output;
  require(value.find_first_of("\t\r\n") == value.npos, "the result would break its record", page);
}

}  // namespace escpipe::testing
