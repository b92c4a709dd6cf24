#pragma once

#include <string>
#include <string_view>

namespace escpipe::records {

/// Writes texts as they stand between the quotes of a JSON string.
class JsonEscaper {
 public:
  JsonEscaper();

  /// Escapes only `"`, `\` and controls. The result is valid until the next call.
  std::string_view escape(std::string_view text);

 private:
  using Kernel = char* (*)(std::string_view&, char*);

  Kernel kernel_;
  std::string buffer_;
};

}  // namespace escpipe::records
