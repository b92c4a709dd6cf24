#include "engine/io/sources.hpp"

#include <array>
#include <utility>

namespace escpipe::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t input_size = 256 * 1024;
constexpr std::size_t look_ahead = 256;

std::size_t move_out(std::string& from, std::span<char> into) {
  const std::size_t size = from.copy(into.data(), into.size());
  from.erase(0, size);
  return size;
}

/// Whether the bytes are `before`, then one from `first` to `last`, then `after`.
bool starts_with_range(PeekingSource& source, const std::string& before, char first, char last,
                       const std::string& after) {
  for (char middle = first; middle <= last; ++middle) {
    if (source.starts_with(std::string(before).append(1, middle).append(after))) return true;
  }
  return false;
}

[[noreturn]] void refuse(const std::string& format, const std::string& command) {
  throw IoError("this is " + format + " data, which escpipe does not read; pipe it in, as in '" +
                command + " FILE | escpipe ...', or take its bytes as they are with --raw");
}

Compression detect_compression(PeekingSource& source) {
  if (source.starts_with("\x1F\x8B")) return Compression::gzip;
  if (source.starts_with("\x28\xB5\x2F\xFD")) return Compression::zstd;
  // A skippable frame.
  if (starts_with_range(source, "", '\x50', '\x5F', "\x2A\x4D\x18")) return Compression::zstd;

  if (source.starts_with("\xFD\x37zXZ\0"sv)) refuse("xz", "xz -dc");
  if (starts_with_range(source, "BZh", '1', '9', "1AY&SY")) refuse("bzip2", "bzip2 -dc");
  if (source.starts_with("PK\x03\x04")) refuse("zip", "unzip -p");
  return Compression::none;
}

}  // namespace

bool PeekingSource::starts_with(std::string_view prefix) {
  while (ahead_.size() < prefix.size() && prefix.starts_with(ahead_)) {
    std::array<char, look_ahead> bytes;
    const std::size_t size = inner_.read(bytes);
    if (size == 0) break;
    ahead_.append(bytes.data(), size);
  }
  return ahead_.starts_with(prefix);
}

bool PeekingSource::skip(std::string_view prefix) {
  if (!starts_with(prefix)) return false;
  ahead_.erase(0, prefix.size());
  return true;
}

std::size_t PeekingSource::read(std::span<char> into) {
  return ahead_.empty() ? inner_.read(into) : move_out(ahead_, into);
}

bool PeekingSource::ready() { return !ahead_.empty() || inner_.ready(); }

FilteredSource::FilteredSource(Source& inner, std::unique_ptr<Filter> filter, Describe describe)
    : inner_(inner), filter_(std::move(filter)), describe_(std::move(describe)) {}

std::size_t FilteredSource::read(std::span<char> into) {
  std::size_t size = move_out(ahead_, into);
  while (size < into.size() && !over() && (size == 0 || !starved()))
    size += step(into.subspan(size));
  if (size == 0 && status_ == Status::error) throw IoError(describe_(filter_->error()));
  return size;
}

// Input at hand does not mean output at hand, so the only way to know is to make some.
bool FilteredSource::ready() {
  while (ahead_.empty() && !over()) {
    if (starved() && !inner_.ready()) return false;
    std::array<char, look_ahead> bytes;
    ahead_.assign(bytes.data(), step(bytes));
  }
  return true;
}

std::size_t FilteredSource::step(std::span<char> into) {
  if (starved()) {
    const std::span<char> room = input_.room(input_size);
    unread_ = {room.data(), inner_.read(room)};
    inner_ended_ = unread_.empty();
  }
  const Step result = filter_->step(unread_, into, inner_ended_);
  unread_.remove_prefix(result.consumed);
  status_ = result.status;
  return result.produced;
}

DecompressedSource::DecompressedSource(Source& inner)
    : stored_(inner), compression_(detect_compression(stored_)) {
  if (compression_ == Compression::none) return;
  const bool gzip = compression_ == Compression::gzip;
  auto decompressor = gzip ? make_inflater(Wrapper::gzip) : make_zstd_decompressor();
  auto describe = [gzip, reader = decompressor.get()](const Error& error) {
    std::string message = "byte " + std::to_string(error.offset) + ": " + error.cause;
    const std::uint64_t start = reader->member_start();
    if (start == 0 || start == error.offset) return message;
    return message + " (in the " + (gzip ? "member" : "frame") + " at byte " +
           std::to_string(start) + ")";
  };
  decompressed_ = std::make_unique<FilteredSource>(stored_, std::move(decompressor), describe);
}

}  // namespace escpipe::io
