#include "tools/jobs/input.hpp"

#include <fmt/format.h>

#include <utility>

#include <escpipe/escpipe.hpp>

#include "engine/core/wording.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/members/decompressed_source.hpp"
#include "engine/records/ledger.hpp"
#include "filters/charset/charset.hpp"
#include "tools/archive/binary_kinds.hpp"
#include "tools/jobs/xml_input.hpp"

namespace escpipe::jobs {
namespace {

/// A smaller file gains nothing from being read by several threads, and may be one of the
/// kernel's, which must be read in order.
constexpr std::uint64_t large_file_size = 1 << 20;

/// Whether `start` has ASCII as UTF-16 writes it, in the byte at `low` of each two: three such
/// characters in a row, or two of which one ends a line.
bool has_wide_ascii(std::string_view start, std::size_t low) {
  constexpr ByteSet text = ByteSet::range(0x20, 0x7E) | ByteSet("\t\r\n");
  std::size_t in_all = 0, in_a_row = 0;
  bool has_line_end = false;
  for (; start.size() >= 2 && in_a_row < 3; start.remove_prefix(2)) {
    const bool is_ascii = text.contains(start[low]) && start[1 - low] == '\0';
    in_all += is_ascii;
    in_a_row = is_ascii ? in_a_row + 1 : 0;
    has_line_end |= is_ascii && start[low] == '\n';
  }
  return in_a_row == 3 || (has_line_end && in_all >= 2);
}

}  // namespace

std::optional<io::RegularFile> input_file(const std::string& path) {
  return path == "-" ? io::RegularFile::behind(io::StandardStream::input)
                     : io::RegularFile::at(path);
}

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

template <class Layer, class... Arguments>
Layer& Input::add(Arguments&&... arguments) {
  layers_.push_back(std::make_unique<Layer>(std::forward<Arguments>(arguments)...));
  return static_cast<Layer&>(source());
}

Input::Input(const std::string& path, const Meter& meter)
    : meter_(meter), named_compression_(io::compression_by_suffix(path)) {
  if (path == "-") {
    add<io::FileSource>(io::StandardStream::input);
  } else if (auto& file = add<io::FileSource>(path); file.regular()) {
    regular_file_ = &file;
    if (file.regular()->size > large_file_size) large_file_ = &file;
  }
  metered_ = &add<MeteredSource>(source(), meter);
}

Input::Input(Source& stored, const Meter& meter) : meter_(meter) {
  metered_ = &add<MeteredSource>(stored, meter);
}

void Input::decompress() {
  compression_ = add<io::DecompressedSource>(source()).compression();
  if (compression_ != io::Compression::none) large_file_ = nullptr;
}

void Input::warn_of_misleading_name(const Warn& warn) const {
  for (const io::CompressionFormat& format : io::compression_formats()) {
    if (format.compression != named_compression_ || format.compression == compression_) continue;
    warn({.message = fmt::format("the name says {}, but the content is not", format.name),
          .is_warning = true});
  }
}

/// Drops the mark of UTF-16, and returns the label that holds. A mark outweighs `label`:
/// https://encoding.spec.whatwg.org/#decode
std::optional<std::string> Input::take_mark(const std::optional<std::string>& label) {
  using namespace std::literals;
  io::PeekingSource& start = peeking();
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
    throw Failure({Notice::Kind::bad_data,
                   "this is UTF-32 text, which escpipe does not read; pipe it in with "
                   "iconv -f UTF-32 -t UTF-8"});
  }
  if (start.skip("\xFF\xFE")) return "utf-16le";
  if (start.skip("\xFE\xFF")) return "utf-16be";
  return label && start.starts_with(utf8_bom) ? "utf-8" : label;
}

void Input::decode_text(const std::optional<std::string>& label) {
  if (const std::optional<std::string> holding = take_mark(label)) decode_from(*holding);
}

void Input::decode_from(const std::string& label) {
  convert(std::make_unique<Pipeline>(make_pipeline("transcode:from=" + label)));
}

void Input::decode_document(const std::optional<std::string>& label) {
  const auto decode = [this](const charset::Charset& from) {
    if (from.is_utf8()) return;
    auto decoder = std::make_unique<CountingDecoder>(from);
    document_decoder_ = decoder.get();
    convert(std::move(decoder));
  };
  const std::optional<std::string> holding = take_mark(label);
  if (holding) decode(charset::charset_for(*holding));
  const RelabelledXml& document = add<RelabelledXml>(source());
  large_file_ = nullptr;
  if (holding || document.has_utf8_mark() || document.label().empty()) return;

  const charset::Charset* const declared = charset::find_charset(document.label());
  if (!declared) {
    throw Failure({Notice::Kind::not_utf8,
                   "the document declares the unknown encoding " + quote(document.label())});
  }
  // A declaration that could be read as ASCII is not in UTF-16, though .NET often writes that.
  if (!declared->is_utf16()) decode(*declared);
}

void Input::warn_of_replacements(const Warn& warn) const {
  if (!document_decoder_ || document_decoder_->replaced() == 0) return;
  warn({.kind = Notice::Kind::not_utf8,
        .message =
            fmt::format("replaced {} with U+FFFD in converting the document to UTF-8",
                        records::count_of(document_decoder_->replaced(), "invalid character")),
        .is_warning = true});
}

void Input::refuse_unmarked_utf16() {
  const std::string_view start = peeking().at_hand(1024);
  // A log that was cut while it was written has a hole of zeros.
  if (start.find(std::string(4, '\0')) != std::string_view::npos) return;
  if (!has_wide_ascii(start, 0) && !has_wide_ascii(start, 1)) return;
  throw Failure({Notice::Kind::not_utf8, "the text looks like UTF-16 without a byte order mark"});
}

bool Input::drop_bom() {
  if (!peeking().skip(utf8_bom)) return false;
  large_file_ = nullptr;
  return true;
}

std::string_view Input::first_bytes() { return peeking().at_hand(archive::binary_signature_size); }

std::optional<io::SharedFile> Input::as_shared_file() {
  if (!large_file_) return std::nullopt;
  metered_->take_back();
  return io::SharedFile(*large_file_, meter_.bytes);
}

std::optional<io::RandomAccess> Input::random_access() const {
  if (!regular_file_) return std::nullopt;
  const auto read_at = [this](std::uint64_t offset, std::span<char> into) {
    meter_.heed_stop();
    return io::SharedFile(*regular_file_, meter_.bytes).read_at(offset, into);
  };
  return io::RandomAccess{regular_file_->regular()->size, read_at};
}

io::PeekingSource& Input::peeking() {
  auto* const top = dynamic_cast<io::PeekingSource*>(&source());
  return top ? *top : add<io::PeekingSource>(source());
}

void Input::convert(std::unique_ptr<Filter> decoder) {
  // It replaces what is invalid, so it has no error to explain.
  add<io::FilteredSource>(source(), std::move(decoder),
                          [](const Error& error) { return IoError(error.cause); });
  converted_ = true;
  large_file_ = nullptr;
}

}  // namespace escpipe::jobs
