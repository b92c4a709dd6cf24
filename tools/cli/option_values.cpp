#include "tools/cli/option_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/compression.hpp"
#include "filters/charset/charset.hpp"

namespace escpipe::cli {
namespace {

[[noreturn]] void reject(std::string_view text, const std::string& expected) {
  throw UsageError(fmt::format("expected {}, not {}", expected, quote(text)));
}

/// Takes a decimal number off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  if (text.empty() || (!ascii::is_digit(text.front()) && text.front() != '.')) return std::nullopt;
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::optional<double> bytes_in_unit(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgtp").find(unit.front());
  if (prefix == std::string_view::npos) return std::nullopt;
  const std::string rest = unit.substr(1);
  if (rest.empty() || rest == "i" || rest == "ib") return std::pow(1024, prefix + 1);
  if (rest == "b") return std::pow(1000, prefix + 1);
  return std::nullopt;
}

}  // namespace

unsigned parse_count(std::string_view text, unsigned most, unsigned least) {
  unsigned count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc() || stop != end || count < least || count > most) {
    reject(text, fmt::format("a whole number from {} to {}", least, most));
  }
  return count;
}

std::vector<std::string> parse_list(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    if (words.emplace_back(ascii::trim(text.substr(start, end - start))).empty()) {
      reject(text, "one value, or several with a comma between them");
    }
    start = end + 1;
  }
  return words;
}

std::vector<unsigned> parse_statuses(std::string_view text) {
  std::vector<unsigned> statuses;
  if (ascii::equal_ignoring_case(text, "any")) return statuses;
  for (const std::string& code : parse_list(text)) statuses.push_back(parse_count(code, 999, 100));
  return statuses;
}

std::uint64_t parse_size(std::string_view text) {
  std::string_view unit = text;
  const std::optional<double> number = take_number(unit);
  const std::optional<double> scale = bytes_in_unit(ascii::to_lower(ascii::trim(unit)));
  if (!number || !scale) reject(text, "a size such as 500M or 2GiB");
  const double bytes = std::round(*number * *scale);
  if (bytes > 0x1p62) reject(text, "a size of at most 4096 PiB");
  return static_cast<std::uint64_t>(bytes);
}

std::chrono::milliseconds parse_seconds(std::string_view text) {
  std::string_view rest = text;
  const std::optional<double> seconds = take_number(rest);
  if (!seconds || !rest.empty() || (*seconds > 0 && *seconds < 0.001) || *seconds > 1e9) {
    reject(text, "0, or a number of seconds from 0.001 to 1000000000");
  }
  return std::chrono::milliseconds(std::llround(*seconds * 1000));
}

char parse_delimiter(std::string_view text) {
  if (text == "\\t" || ascii::equal_ignoring_case(text, "tab")) return '\t';
  if (text.size() != 1 || !ascii::is_ascii(text.front()) ||
      text.find_first_of("\"\r\n") != std::string_view::npos) {
    reject(text, "'tab', or one ASCII character that is not a quote or a line end");
  }
  return text.front();
}

std::vector<std::string> compression_names() {
  std::vector<std::string> names;
  for (const io::CompressionFormat& format : io::compression_formats()) {
    names.emplace_back(format.name);
  }
  names.emplace_back("none");
  return names;
}

io::Compression parse_compression(std::string_view text) {
  const auto formats = io::compression_formats();
  const auto format = std::ranges::find(formats, text, &io::CompressionFormat::name);
  return format == formats.end() ? io::Compression::none : format->compression;
}

records::OnError parse_error_policy(std::string_view text) {
  if (text == "keep") return records::OnError::keep;
  return text == "skip" ? records::OnError::skip : records::OnError::fail;
}

std::string parse_path(std::string_view text) {
  if (text.empty()) reject(text, "a path");
  return std::string(text);
}

std::string parse_charset(std::string_view text) {
  return std::string(charset::charset_for(text).name);
}

}  // namespace escpipe::cli
