// The ways in which the catalogue's filters can be used, for the properties that all must have.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/escpipe.hpp>

namespace escpipe::testing {

using Words = std::vector<std::string>;

/// Values to try for an option, by what its help calls the value. A filter refuses some.
inline Words sample_values(const OptionType& option) {
  if (!option.choices.empty()) return option.choices;
  if (option.value == "CHARS") return {"%0A<.A\\", "%25&%20"};
  // One charset for each way of reading them.
  if (option.value == "LABEL") {
    return {"utf-8",  "shift_jis", "utf-16be",     "euc-jp",   "iso-2022-jp",    "gb18030", "big5",
            "euc-kr", "gbk",       "windows-1255", "utf-16le", "x-user-defined", "auto"};
  }
  return {"2", "p+title", "p@a+a@href"};
}

/// Each as a pipeline string has it: "plus", or "charset=utf-8" and its like.
inline Words spellings_of(const OptionType& option) {
  if (option.value.empty()) return {option.name};
  Words spellings = sample_values(option);
  for (std::string& value : spellings) value.insert(0, option.name + "=");
  return spellings;
}

inline bool is_accepted(std::string_view pipeline) {
  try {
    make_pipeline(pipeline);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// A filter with no option, each option, and each pair of options, less what it refuses. Within a
/// pair, each value meets one of the other option's.
inline Words modes_of(const FilterType& type) {
  Words modes{type.name};
  for (auto option = type.options.begin(); option != type.options.end(); ++option) {
    const Words own = spellings_of(*option);
    for (const std::string& spelling : own) modes.push_back(type.name + ":" + spelling);
    for (auto partner = option + 1; partner != type.options.end(); ++partner) {
      const Words others = spellings_of(*partner);
      for (std::size_t i = 0; i < std::max(own.size(), others.size()); ++i) {
        modes.push_back(type.name + ":" + own[i % own.size()] + "," +
                        others[(i + 1) % others.size()]);
      }
    }
  }
  std::erase_if(modes, [](const std::string& mode) { return !is_accepted(mode); });
  return modes;
}

/// Those of every filter.
inline const Words& modes() {
  static const Words all = [] {
    Words modes;
    for (const FilterType& type : builtin_catalogue().types()) {
      std::ranges::move(modes_of(type), std::back_inserter(modes));
    }
    return modes;
  }();
  return all;
}

/// A plain stream, a line of a log, a JSON string, a value in XML, and a labelled response.
inline constexpr std::array<Constraints, 5> settings{{
    {},
    {.keep = ByteSet::range(0, ' ') | ByteSet("\"\\[]"), .whole_values = true},
    {.input_is_utf8 = true, .output_must_be_utf8 = true, .whole_values = true},
    {.input_is_utf8 = true, .served_as = ServedAs::xml, .keep_noncharacters = true},
    {.charset = "shift_jis", .served_as = ServedAs::html},
}};

}  // namespace escpipe::testing
