#include "filters/page/extract/markdown/attribute_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>

#include "engine/core/ascii.hpp"

namespace escpipe::page::markdown {

bool is_worth_linking(std::string_view url) {
  static constexpr std::array<std::string_view, 5> schemes{"https", "http", "mailto", "tel", "ftp"};
  static constexpr ByteSet in_scheme = ascii::alphanumerics | ByteSet("+-.");
  if (url.size() > longest_url) return false;
  const auto end = std::ranges::find_if(url, [](char byte) { return !in_scheme.contains(byte); });
  if (end == url.end() || *end != ':' || !ascii::is_letter(url.front())) return true;
  const std::string_view scheme(url.begin(), end);
  return std::ranges::any_of(
      schemes, [&](std::string_view each) { return ascii::equal_ignoring_case(scheme, each); });
}

std::optional<std::string_view> language_in(std::string_view classes) {
  constexpr std::size_t longest_name = 64;
  static constexpr ByteSet unfit = ByteSet::range(0, ' ') | ByteSet("`~\\&<>\"");
  const auto is_unfit = [](char byte) { return unfit.contains(byte); };
  while (!(classes = ascii::trim(classes)).empty()) {
    const std::string_view word = classes.substr(0, classes.find_first_of(" \t\n\f\r"));
    classes.remove_prefix(word.size());
    if (!word.starts_with("language-") && !word.starts_with("lang-")) continue;
    const std::string_view name = word.substr(word.find('-') + 1);
    if (!name.empty() && name.size() <= longest_name && std::ranges::none_of(name, is_unfit)) {
      return name;
    }
  }
  return std::nullopt;
}

std::optional<std::uint32_t> number_in(std::string_view text, std::uint32_t highest) {
  text = ascii::trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  std::uint32_t number = highest;
  const std::errc error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  if (error == std::errc::invalid_argument) return std::nullopt;
  return std::min(number, highest);
}

}  // namespace escpipe::page::markdown
