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

bool lists_codings(const HeaderBlock& headers);

/// A body without its codings, as far as they came off.
struct Uncoded {
  std::string_view bytes;
  /// Its chunks or its compressed data end early.
  bool is_cut_short = false;
  std::optional<Unreadable> fault;
};

class CodingRemover {
 public:
  /// Undoes the codings that `headers` list. The result is valid until the next call. A body that
  /// was stored without a coding that it claims is taken as it is.
  Uncoded remove(const HeaderBlock& headers, std::string_view body, std::size_t limit);

 private:
  Uncoded remove_one(std::string_view coding, std::string_view body, std::size_t limit);

  std::unique_ptr<io::Decompressor> gzip_ = io::make_inflater(io::Wrapper::gzip);
  std::unique_ptr<io::Decompressor> zlib_ = io::make_inflater(io::Wrapper::zlib);
  std::unique_ptr<io::Decompressor> bare_deflate_ = io::make_inflater(io::Wrapper::none);
  std::unique_ptr<io::Decompressor> zstd_ = io::make_zstd_decompressor();
  /// Each coding is undone from one into the other.
  std::array<std::string, 2> buffers_;
};

}  // namespace escpipe::archive
