#include "tools/archive/http/charset_guess.hpp"

#include <uchardet/uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "engine/core/ascii.hpp"
#include "filters/page/page_filter.hpp"

namespace escpipe::archive {
namespace {

/// uchardet reads a few MB a second.
constexpr std::size_t max_sample = 16 * 1024;
/// How far from a non-ASCII byte the text around it is taken.
constexpr std::size_t reach = 256;

/// uchardet's other names are labels as they stand, or name charsets that browsers lack.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> labels_by_name{{
    // The two have nearly the same small letters, and the web has next to no pages of the first.
    {"MAC-CYRILLIC", "windows-1251"},
    {"UHC", "euc-kr"},
    // It has this one name for both, and they are decoded alike.
    {"GB18030", "gbk"},
    // No browser reads these Latin charsets, so no page is in them. A short Western text passes for
    // one.
    {"IBM852", "windows-1252"},
    {"IBM865", "windows-1252"},
    {"MAC-CENTRALEUROPE", "windows-1252"},
    {"VISCII", "windows-1252"},
}};

/// The text around non-ASCII bytes and escape sequences. Markup and scripts would only dilute it.
std::string sample_of(std::string_view bytes) {
  const auto is_telling = [](char byte) { return !ascii::is_ascii(byte) || byte == '\x1B'; };
  std::string sample;
  while (sample.size() < max_sample) {
    const std::size_t found = std::ranges::find_if(bytes, is_telling) - bytes.begin();
    if (found == bytes.size()) break;
    const std::size_t from = found - std::min(found, reach);
    const std::size_t start = from + (bytes.substr(from, found - from).rfind('>') + 1);
    bytes.remove_prefix(start);
    // In ISO-2022-JP, '<' can be half of a character.
    const char closing = bytes[found - start] == '\x1B' ? '\n' : '<';
    const std::string_view room = bytes.substr(0, max_sample - sample.size());
    const std::string_view run = room.substr(0, room.find(closing, found - start));
    sample.append(run).append(" ");
    bytes.remove_prefix(run.size());
  }
  return sample;
}

}  // namespace

const charset::Charset* guess_charset(std::string_view bytes) {
  const std::string sample = sample_of(bytes);
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  if (uchardet_handle_data(detector.get(), sample.data(), sample.size()) != 0) {
    throw std::bad_alloc();
  }
  uchardet_data_end(detector.get());

  const std::string_view name = uchardet_get_charset(detector.get());
  for (const auto& [own_name, label] : labels_by_name) {
    if (name == own_name) return charset::find_charset(label);
  }
  const charset::Charset* const named = charset::find_charset(name);
  // It takes the start of the sample for that of the text, and may see a byte order mark there.
  return named && named->is_utf16() ? nullptr : named;
}

void enable_charset_guessing() { page::install_guesser(guess_charset); }

}  // namespace escpipe::archive
