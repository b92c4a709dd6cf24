#include "tools/archive/binary_kinds.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/io/compression.hpp"
#include "tools/archive/framing/header_block.hpp"
#include "tools/archive/rewrite/archive.hpp"

namespace escpipe::archive {
namespace {

using namespace std::string_view_literals;
using Holds = BinaryKind::Holds;

struct FileSignature {
  std::string_view bytes;
  BinaryKind kind;
  std::size_t offset = 0;
};

constexpr auto file_signatures = std::to_array<FileSignature>({
    {"PK\x03\x04", {"ZIP", Holds::files}},
    {"PK\x05\x06", {"ZIP", Holds::files}},
    {"7z\xBC\xAF\x27\x1C", {"7z", Holds::files}},
    {"Rar!\x1A\x07", {"RAR", Holds::files}},
    {"MSCF\0\0\0\0"sv, {"Cabinet", Holds::files}},
    {"!<arch>\n", {"ar", Holds::files}},
    {"07070", {"cpio", Holds::files}},
    {"\xC7\x71", {"cpio", Holds::files}},
    {"hsqs", {"SquashFS", Holds::files}},
    {"ZIM\x04", {"ZIM", Holds::files}},
    {"\x04\x22\x4D\x18", {"LZ4", Holds::files}},
    {"PAR1", {"Parquet", Holds::columns}},
    {"ARROW1", {"Arrow", Holds::columns}},
    {"ORC", {"ORC", Holds::columns}},
    {"Obj\x01", {"Avro", Holds::columns}},
    {"SQLite format 3\0"sv, {"SQLite", Holds::columns}},
    {"DUCK", {"DuckDB", Holds::columns}, 8},
    {"Standard Jet DB", {"Access", Holds::columns}, 4},
    {"Standard ACE DB", {"Access", Holds::columns}, 4},
    {"\x61\x15\x06\0"sv, {"Berkeley DB", Holds::columns}, 12},
    {"\x62\x31\x05\0"sv, {"Berkeley DB", Holds::columns}, 12},
    {"\xDE\xC0\xEF\xBE", {"LMDB", Holds::columns}, 16},
    {"\x80\x04\x95", {"pickle", Holds::columns}},
    {"\x80\x05\x95", {"pickle", Holds::columns}},
    {"PGDMP", {"PostgreSQL dump", Holds::columns}},
    {"\x89HDF\r\n\x1A\n", {"HDF5", Holds::columns}},
    {"\x93NUMPY", {"NumPy", Holds::columns}},
    {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", {"Microsoft Office"}},
    {"\x89PNG\r\n\x1A\n", {"PNG"}},
    {"\xFF\xD8\xFF", {"JPEG"}},
    {"GIF8", {"GIF"}},
    {"II*\0"sv, {"TIFF"}},
    {"MM\0*"sv, {"TIFF"}},
    {"WEBP", {"WebP"}, 8},
    {"RIFF", {"RIFF"}},
    {"ftyp", {"MP4"}, 4},
    {"\x1A\x45\xDF\xA3", {"Matroska"}},
    {"OggS", {"Ogg"}},
    {"ID3", {"MP3"}},
    {"wOFF", {"WOFF"}},
    {"wOF2", {"WOFF"}},
    {"\177ELF", {"ELF"}},
    {"MZ\x90\0"sv, {"Windows program"}},
    {"\0asm"sv, {"WebAssembly"}},
});

/// The oldest tars have no signature, but every header has the sum of its bytes, in octal, for
/// which that field counts as spaces (POSIX, pax, "ustar Interchange Format").
bool is_tar_header(std::string_view header) {
  constexpr std::size_t sum_offset = 148;
  constexpr std::size_t sum_size = 8;
  if (header.size() < binary_signature_size) return false;
  const std::string_view field = header.substr(sum_offset, sum_size);
  std::uint64_t sum = sum_size * ' ';
  for (const std::uint8_t byte : header) sum += byte;
  for (const std::uint8_t byte : field) sum -= byte;
  return parse_number(ascii::trim(field.substr(0, field.find('\0'))), 8) == sum;
}

}  // namespace

std::optional<BinaryKind> binary_kind(std::string_view first_bytes) {
  first_bytes = first_bytes.substr(0, binary_signature_size);
  if (const std::string_view name = archive_kind(first_bytes); !name.empty()) {
    return BinaryKind{name, Holds::records};
  }
  if (first_bytes.starts_with("%PDF-")) return BinaryKind{"PDF"};
  if (first_bytes.starts_with("%!PS-Adobe-")) return BinaryKind{"PostScript"};

  // All the others have a control byte soon after their signature.
  static constexpr ByteSet controls = ByteSet::range(0x00, 0x08) | ByteSet::range(0x0E, 0x1A);
  if (std::ranges::none_of(first_bytes, [](char byte) { return controls.contains(byte); })) {
    return std::nullopt;
  }
  if (is_tar_header(first_bytes)) return BinaryKind{"tar", Holds::files};
  for (const auto& [bytes, kind, offset] : file_signatures) {
    if (first_bytes.substr(std::min(offset, first_bytes.size())).starts_with(bytes)) return kind;
  }
  for (const io::CompressionFormat& format : io::compression_formats()) {
    for (const io::Magic& magic : format.magics) {
      if (first_bytes.size() >= magic.low.size() && magic.allows(first_bytes)) {
        return BinaryKind{format.name};
      }
    }
  }
  return std::nullopt;
}

}  // namespace escpipe::archive
