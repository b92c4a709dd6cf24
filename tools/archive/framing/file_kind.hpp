// What a file's name says that it holds.
#pragma once

#include <string_view>

#include "tools/archive/framing/record.hpp"

namespace escpipe::archive {

struct FileKind {
  /// In lower case. Empty if the name says nothing.
  std::string_view suffix;
  /// Null for a page, and for WACZ.
  const Syntax* syntax = nullptr;
};

FileKind kind_by_suffix(std::string_view path);

/// The same, before the suffix of a compression if there is one.
FileKind kind_by_name(std::string_view path);

inline bool is_wacz(std::string_view path) { return kind_by_suffix(path).suffix == ".wacz"; }

}  // namespace escpipe::archive
