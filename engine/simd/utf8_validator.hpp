#pragma once

#include <cstddef>
#include <string_view>

namespace escpipe::simd {

/// Validates UTF-8 a vector at a time.
class Utf8Validator {
 public:
  Utf8Validator();

  /// The size of the longest prefix made of whole, valid characters.
  std::size_t valid_prefix(std::string_view bytes) const;
  bool is_valid(std::string_view bytes) const { return valid_prefix(bytes) == bytes.size(); }

 private:
  using Kernel = std::size_t (*)(std::string_view);
  Kernel kernel_;
};

}  // namespace escpipe::simd
