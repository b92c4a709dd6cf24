#include "engine/records/header_name.hpp"

#include <cwchar>
#include <locale>

#include "engine/core/ascii.hpp"

namespace escpipe::records {
namespace {

constexpr std::wstring_view spaces = L" \t\n\f\r\u00A0\u202F\u3000";

std::wstring to_wide(std::string_view text, const std::locale& locale) {
  const auto& converter = std::use_facet<std::codecvt<wchar_t, char, std::mbstate_t>>(locale);
  std::wstring wide(text.size(), L'\0');
  std::mbstate_t state{};
  const char* read = nullptr;
  wchar_t* written = nullptr;
  converter.in(state, text.data(), text.data() + text.size(), read, wide.data(),
               wide.data() + wide.size(), written);
  wide.resize(written - wide.data());
  // What is not UTF-8 is compared byte for byte.
  return wide.append(read, text.data() + text.size());
}

}  // namespace

std::wstring fold_header_name(std::string_view name) {
  static const std::locale unicode(std::locale::classic(), "C.UTF-8", std::locale::ctype);
  std::wstring folded = to_wide(ascii::to_lower(name), unicode);
  folded.erase(folded.find_last_not_of(spaces) + 1).erase(0, folded.find_first_not_of(spaces));
  // Through upper case, so that the two small sigmas meet.
  for (wchar_t& c : folded) c = std::tolower(std::toupper(c, unicode), unicode);
  return folded;
}

}  // namespace escpipe::records
