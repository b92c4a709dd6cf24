// Kinds of file that are not text, known by their first bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace escpipe::archive {

struct BinaryKind {
  enum class Holds { records, files, columns, other };

  /// Such as "tar" or "Parquet".
  std::string_view name;
  Holds holds = Holds::other;
};

/// As many bytes as it takes to tell any kind: a header of tar.
inline constexpr std::size_t binary_signature_size = 512;

/// Nothing for text, also if that starts with the letters of a signature.
std::optional<BinaryKind> binary_kind(std::string_view first_bytes);

}  // namespace escpipe::archive
