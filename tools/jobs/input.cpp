#include "tools/jobs/input.hpp"

#include <utility>

#include <escpipe/escpipe.hpp>

#include "engine/core/wording.hpp"
#include "tools/archive/binary_kinds.hpp"

namespace escpipe::jobs {
namespace {

/// A smaller file gains nothing from being read by several threads, and may be one of the
/// kernel's, which must be read in order.
constexpr std::uint64_t large_file_size = 1 << 20;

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

Input::Input(const std::string& path, const Meter& meter) : meter_(meter) {
  if (path == "-") {
    add<io::FileSource>(io::StandardStream::input);
  } else if (auto& file = add<io::FileSource>(path); file.regular()) {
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

// A BOM outweighs a label: https://encoding.spec.whatwg.org/#decode
void Input::decode_text(const std::optional<std::string>& label) {
  io::PeekingSource& start = peeking();
  if (start.skip("\xFF\xFE")) return decode_from("utf-16le");
  if (start.skip("\xFE\xFF")) return decode_from("utf-16be");
  if (label) decode_from(start.starts_with(utf8_bom) ? "utf-8" : *label);
}

void Input::decode_from(const std::string& label) {
  convert(make_pipeline("transcode:from=" + label));
}

void Input::decode_document(const std::optional<std::string>& label) {
  convert(
      make_pipeline(label ? "to-utf8:charset=" + *label : "to-utf8", {.served_as = ServedAs::xml}));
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

io::PeekingSource& Input::peeking() {
  auto* const top = dynamic_cast<io::PeekingSource*>(&source());
  return top ? *top : add<io::PeekingSource>(source());
}

// Converters replace what is invalid, so they fail only if they cannot tell the charset.
void Input::convert(Pipeline converter) {
  add<io::FilteredSource>(
      source(), std::make_unique<Pipeline>(std::move(converter)), [](const Error&) -> IoError {
        throw Failure({Notice::Kind::not_utf8, "the text is not UTF-8, and declares no charset"});
      });
  converted_ = true;
  large_file_ = nullptr;
}

}  // namespace escpipe::jobs
