// A form of either kind gives the same result however it is cut. A multipart one that is accepted
// comes through a pipeline that converts nothing with the same bytes.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "tests/tools/nginx/filtered_form.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view form(reinterpret_cast<const char*>(data) + 1, size - 1);
  const char* const form_data = "multipart/form-data; boundary=cut";
  const char* const converts = "url-normalize:to=shift_jis";
  for (const char* const type : {form_data, "application/x-www-form-urlencoded"}) {
    if (filtered_form(converts, type, form, size, size) !=
        filtered_form(converts, type, form, data[0], 1 + (data[0] % 7))) {
      std::abort();
    }
  }

  // Only a part's length or digest may go, and what would end a name become an escape.
  const std::string same = filtered_form("url-normalize", form_data, form, size, size);
  if (same.starts_with("rejected: ") || same == form) return 0;
  const std::string lower = escpipe::ascii::to_lower(form);
  if (lower.find("content-length") == std::string::npos &&
      lower.find("content-md5") == std::string::npos && same.size() <= form.size()) {
    std::abort();
  }
  return 0;
}
