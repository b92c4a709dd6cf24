#include "tools/archive/page_charset.hpp"

#include <algorithm>
#include <cstring>

#include "engine/core/ascii.hpp"
#include "filters/page/markup_tokenizer.hpp"
#include "tools/archive/content_type.hpp"

namespace escpipe::payload {
namespace {

constexpr std::string_view spaces = " \t\n\f\r";

/// Takes the first `size` bytes off `text`, or all of them.
std::string_view take(std::string_view& text, std::size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

/// The value of the first attribute of this name. `tag` starts after the element's name.
/// https://html.spec.whatwg.org/#concept-get-attributes-when-sniffing
std::optional<std::string_view> attribute(std::string_view tag, std::string_view wanted) {
  for (;;) {
    take(tag, tag.find_first_not_of("/ \t\n\f\r"));
    if (tag.empty() || tag.front() == '>') return std::nullopt;
    const std::string_view name = take(tag, tag.find_first_of("=/> \t\n\f\r", 1));
    take(tag, tag.find_first_not_of(spaces));
    std::string_view value;
    if (tag.starts_with('=')) {
      take(tag, tag.find_first_not_of(spaces, 1));
      if (tag.starts_with('"') || tag.starts_with('\'')) {
        const char quote = take(tag, 1).front();
        value = take(tag, tag.find(quote));
        take(tag, 1);
      } else {
        value = take(tag, tag.find_first_of("> \t\n\f\r"));
      }
    }
    if (ascii::equal_ignoring_case(name, wanted)) return ascii::trim(value);
  }
}

void add_labels_of_meta(std::string_view tag, std::vector<std::string_view>& labels) {
  if (const auto label = attribute(tag, "charset"); label && !label->empty()) {
    // The slash of `<meta charset=utf-8/>` is part of the value, but is not meant to be.
    labels.push_back(label->substr(0, label->find('/', 1)));
  }
  if (ascii::equal_ignoring_case(attribute(tag, "http-equiv").value_or(""), "content-type")) {
    if (const auto label = charset_label(attribute(tag, "content").value_or(""))) {
      labels.push_back(*label);
    }
  }
}

/// Where the next `<meta` and a space or slash starts, or else the end.
const char* next_meta(const char* at, const char* end) {
  constexpr std::string_view opening = "<meta";
  for (std::string_view rest(at, end);; rest.remove_prefix(1)) {
    take(rest, rest.find('<'));
    if (rest.size() <= opening.size()) return end;
    const char after = rest[opening.size()];
    if (ascii::equal_ignoring_case(rest.substr(0, opening.size()), opening) &&
        (after == '/' || spaces.find(after) != std::string_view::npos)) {
      return rest.data();
    }
  }
}

/// Tells the tags of a page from what only looks like them.
class TagFinder {
 public:
  explicit TagFinder(std::string_view page) : at_(page.data()) {}

  /// Whether a tag may start at `place`, which is not before the last one asked about.
  bool is_between_tokens(const char* place) {
    while (at_ < place) {
      if (tokenizer_.skim(at_, place, find) != html::Tokenizer::Event::tag) continue;
      const html::Tag& tag = tokenizer_.tag();
      tokenizer_.enter(tag.is_end ? html::Content::markup : html::element_named(tag.name).content);
    }
    return tokenizer_.content() == html::Content::markup && tokenizer_.place() == html::Place::text;
  }

 private:
  static constexpr auto find = [](const char* at, const char* end, auto... wanted) {
    return std::find_if(at, end, [=](char byte) { return ((byte == wanted) || ...); });
  };

  html::Tokenizer tokenizer_;
  const char* at_;
};

}  // namespace

PageCharsets find_page_charsets(std::string_view page) {
  PageCharsets charsets;
  if (const std::string_view opening = "<?xml "; page.starts_with(opening)) {
    charsets.xml = attribute(page.substr(0, page.find('>')).substr(opening.size()), "encoding");
    if (charsets.xml && charsets.xml->empty()) charsets.xml.reset();
  }
  // Only the part of the page before its last `<meta`, usually the head, is tokenized.
  TagFinder tags(page);
  const char* const end = page.data() + page.size();
  for (const char* at = page.data(); (at = next_meta(at, end)) != end; ++at) {
    if (tags.is_between_tokens(at))
      add_labels_of_meta({at + std::strlen("<meta"), end}, charsets.meta);
  }
  return charsets;
}

}  // namespace escpipe::payload
