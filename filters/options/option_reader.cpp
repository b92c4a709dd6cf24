#include "filters/options/option_reader.hpp"

#include <algorithm>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/core/pipeline_string.hpp"
#include "engine/core/wording.hpp"

namespace escpipe {

std::string_view OptionReader::value(std::string_view name) const {
  const auto found = options_.find(name);
  return found == options_.end() ? std::string_view() : found->second;
}

ByteSet OptionReader::characters(std::string_view name) const {
  const auto refuse = [&](const char* why) {
    return UsageError(std::string(name) + "=" + quote(value(name)) + why);
  };
  ByteSet set;
  for (std::string_view rest = value(name); !rest.empty(); rest.remove_prefix(1)) {
    auto byte = static_cast<std::uint8_t>(rest.front());
    if (byte == ' ') throw refuse(" has a space; write it as %20");
    if (byte == '%') {
      if (rest.size() < 3 || !ascii::is_hex_digit(rest[1]) || !ascii::is_hex_digit(rest[2])) {
        throw refuse(" has a '%' without two hex digits; write '%' itself as %25");
      }
      byte = ascii::digit_value(rest[1]) * 16 + ascii::digit_value(rest[2]);
      rest.remove_prefix(2);
    }
    if (!ascii::is_ascii(byte)) throw refuse(" may have only ASCII characters");
    set.insert(byte);
  }
  return set;
}

const charset::Charset* OptionReader::charset(std::string_view name) const {
  return has(name) ? &charset::charset_for(value(name)) : nullptr;
}

std::size_t OptionReader::passes() const {
  return has("repeat") ? repeat_count(value("repeat"), "repeat") : 1;
}

void OptionReader::combines_only(std::string_view name,
                                 std::initializer_list<std::string_view> allowed) const {
  if (!has(name)) return;
  for (const auto& [other, value] : options_) {
    if (other == name || std::ranges::count(allowed, other) != 0) continue;
    std::string message = quote(name) + " contradicts " + quote(other) + "; it combines only with";
    for (const std::string_view partner : allowed) {
      message.append(partner == *allowed.begin() ? " " : ", ").append(partner);
    }
    throw UsageError(message);
  }
}

}  // namespace escpipe
