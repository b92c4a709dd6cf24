// HTTP's transfer codings (RFC 9112, section 7) and content codings (RFC 9110, section 8.4).
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/compression.hpp"
#include "tools/archive/framing/header_block.hpp"
#include "tools/archive/http/unreadable.hpp"

namespace escpipe::archive {

/// In the order in which a reader undoes them.
inline constexpr std::array<std::string_view, 2> coding_headers{"Transfer-Encoding",
                                                                "Content-Encoding"};

class CodingRemover {
 public:
  /// Undoes the codings that `headers` list. `body` then views the result, until the next call.
  /// A body that claims to be chunked or gzip, and does not start so, is taken as it is.
  std::optional<Unreadable> remove(const HeaderBlock& headers, std::string_view& body,
                                   std::size_t limit);

 private:
  std::optional<Unreadable> remove_one(std::string_view coding, std::string_view& body,
                                       std::size_t limit);

  std::unique_ptr<io::Decompressor> gzip_ = io::make_inflater(io::Wrapper::gzip);
  std::unique_ptr<io::Decompressor> zlib_ = io::make_inflater(io::Wrapper::zlib);
  std::unique_ptr<io::Decompressor> bare_deflate_ = io::make_inflater(io::Wrapper::none);
  std::unique_ptr<io::Decompressor> zstd_ = io::make_zstd_decompressor();
  /// Each coding is undone from one into the other.
  std::array<std::string, 2> buffers_;
};

}  // namespace escpipe::archive
