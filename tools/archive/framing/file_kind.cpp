#include "tools/archive/framing/file_kind.hpp"

#include <array>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/io/compression.hpp"

namespace escpipe::archive {

FileKind kind_by_suffix(std::string_view path) {
  static constexpr auto kinds = std::to_array<FileKind>({{".warc", &warc_syntax},
                                                         {".wet", &warc_syntax},
                                                         {".arc", &arc_syntax},
                                                         {".wacz"},
                                                         {".html"},
                                                         {".htm"},
                                                         {".xhtml"}});
  const std::string name = ascii::to_lower(path);
  for (const FileKind& kind : kinds) {
    if (name.ends_with(kind.suffix)) return kind;
  }
  return {};
}

FileKind kind_by_name(std::string_view path) {
  const bool compressed = io::compression_by_suffix(path) != io::Compression::none;
  return kind_by_suffix(compressed ? path.substr(0, path.rfind('.')) : path);
}

}  // namespace escpipe::archive
