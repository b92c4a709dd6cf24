#include "tools/archive/extract/plain_page.hpp"

#include <fmt/format.h>

#include <cstdint>

#include <escpipe/records.hpp>

#include "engine/core/ascii.hpp"
#include "engine/io/compression.hpp"
#include "filters/page/charset/sniffing.hpp"
#include "tools/archive/binary_kinds.hpp"
#include "tools/archive/extract/link_resolver.hpp"

namespace escpipe::archive {
namespace {

std::string_view way_to_pages(BinaryKind::Holds holds) {
  switch (holds) {
    case BinaryKind::Holds::records: return "extract it as an archive";
    case BinaryKind::Holds::files: return "unpack it, and extract from what it holds";
    case BinaryKind::Holds::columns: return "read it in Python, and give each body to escpipe.page";
    default: return "only HTML, WARC, WET, ARC and WACZ are read";
  }
}

[[noreturn]] void refuse_as_no_page(const BinaryKind& kind) {
  throw records::RecordError(records::Place{}, {fmt::format("this is {} data, and no page; {}",
                                                            kind.name, way_to_pages(kind.holds))});
}

}  // namespace

std::string url_of_saved_page(std::string_view base_url, std::string_view path) {
  // In a file's name, '?', '#' and '%' are characters like any other.
  constexpr ByteSet literal = ascii::alphanumerics | ByteSet("/-._~!$&'()*+,;=:@");
  std::string link = path.empty() ? "" : "./";
  for (const std::uint8_t byte : path) {
    link += literal.contains(byte) ? std::string(1, static_cast<char>(byte))
                                   : fmt::format("%{:02X}", byte);
  }
  LinkResolver links;
  links.start(base_url);
  return links.resolve(link).value_or("");
}

std::string content_type_of(const PlainPage& page) {
  if (!page.content_type.empty()) return page.content_type;
  std::string name = ascii::to_lower(page.path);
  if (io::compression_by_suffix(name) != io::Compression::none) name.erase(name.rfind('.'));
  return fmt::format("{};charset={}",
                     name.ends_with(".xhtml") ? "application/xhtml+xml" : "text/html",
                     ascii::trim(page.charset));
}

void refuse_binary_file(std::string_view bytes) {
  if (const std::optional<BinaryKind> kind = binary_kind(bytes)) refuse_as_no_page(*kind);
  if (const page::ByteOrderMark* const mark = page::mark_of(bytes); mark && mark->label.empty()) {
    throw records::RecordError(records::Place{},
                               {"this is UTF-32 text, which is not read; convert it with iconv"});
  }
}

void refuse_unknown_binary() { refuse_as_no_page({"binary"}); }

}  // namespace escpipe::archive
