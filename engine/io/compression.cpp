#include "engine/io/compression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/io/libraries.hpp"

namespace escpipe::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array gzip_magics = {Magic{"\x1F\x8B"}};
/// A frame, or a skippable frame.
constexpr std::array zstd_magics = {Magic{"\x28\xB5\x2F\xFD"},
                                    Magic{"\x50\x2A\x4D\x18", "\x5F\x2A\x4D\x18"}};
constexpr std::array xz_magics = {Magic{"\xFD\x37zXZ\0"sv}};
/// "BZh9" could be text, so the mark of the first block, or of an empty stream's end, counts too.
constexpr std::array bzip2_magics = {
    Magic{"BZh11AY&SY", "BZh91AY&SY"},
    Magic{"BZh1\x17\x72\x45\x38\x50\x90", "BZh9\x17\x72\x45\x38\x50\x90"}};

constexpr std::array<CompressionFormat, 4> formats = {{
    {Compression::gzip, "gzip", ".gz", "member", gzip_magics, make_gzip_compressor,
     make_gzip_decompressor},
    {Compression::zstd, "zstd", ".zst", "frame", zstd_magics, make_zstd_compressor,
     make_zstd_decompressor},
    {Compression::xz, "xz", ".xz", "stream", xz_magics, make_xz_compressor, make_xz_decompressor},
    {Compression::bzip2, "bzip2", ".bz2", "stream", bzip2_magics, make_bzip2_compressor,
     make_bzip2_decompressor},
}};

const CompressionFormat& format_of(Compression compression) {
  return *std::ranges::find(formats, compression, &CompressionFormat::compression);
}

}  // namespace

bool Magic::allows(std::string_view bytes) const {
  for (std::size_t i = 0; i < std::min(bytes.size(), low.size()); ++i) {
    const std::uint8_t byte = bytes[i];
    if (byte < std::uint8_t(low[i]) || byte > std::uint8_t(high[i])) return false;
  }
  return true;
}

std::span<const CompressionFormat> compression_formats() { return formats; }

Compression compression_by_suffix(std::string_view path) {
  const std::string name = ascii::to_lower(path);
  for (const CompressionFormat& format : formats) {
    if (name.ends_with(format.suffix)) return format.compression;
  }
  return Compression::none;
}

std::unique_ptr<Compressor> make_compressor(Compression compression) {
  return compression == Compression::none ? nullptr : format_of(compression).make_compressor();
}

std::unique_ptr<Decompressor> make_decompressor(Compression compression) {
  return compression == Compression::none ? nullptr : format_of(compression).make_decompressor();
}

std::string compress(Compression compression, std::string_view in) {
  if (compression == Compression::none) return std::string(in);
  Buffer out;
  make_compressor(compression)->compress(in, true, out);
  return std::string(out.view());
}

const Decompressor::Fault Decompressor::corrupt{"data is corrupt"};
const Decompressor::Fault Decompressor::wrong_checksum{"data is corrupt: its checksum is wrong"};

Decompressor::Decompressor(Compression compression) : format_(format_of(compression)) {}

Step Decompressor::step(std::string_view in, std::span<char> out, bool last) noexcept {
  return run(in, out, last, Reach::any_members);
}

Step Decompressor::step_in_member(std::string_view in, std::span<char> out, bool last) noexcept {
  return run(in, out, last, Reach::one_member);
}

Step Decompressor::run(std::string_view in, std::span<char> out, bool last, Reach reach) noexcept {
  Step step;
  std::optional<Status> status;
  try {
    while (!status && error_.kind == ErrorKind::none) {
      status = run_once(in.substr(step.consumed), out.subspan(step.produced), last, step);
      if (!status && reach == Reach::one_member && !inside_member()) status = Status::need_output;
    }
  } catch (const std::bad_alloc&) {
    out_of_memory_ = true;
    error_ = {ErrorKind::limit_exceeded, position_.offset, "out of memory"};
  }
  step.status = error_.kind == ErrorKind::none ? *status : Status::error;
  return step;
}

/// Adds what it does to `step`. Gives a status if it can do no more.
std::optional<Status> Decompressor::run_once(std::string_view in, std::span<char> out, bool last,
                                             Step& step) {
  if (!inside_member() && in.empty()) return last ? Status::done : Status::need_input;
  if (out.empty()) return Status::need_output;
  if (!inside_member() && !enter_member(in, step)) return std::nullopt;

  Advance made = advance(in, out);
  step.consumed += made.consumed;
  step.produced += made.produced;
  position_.offset += made.consumed;
  position_.inside_member = !made.ends_member;

  if (!made.fault.text && inside_member() && made.consumed == 0 && made.produced == 0) {
    if (!last) return Status::need_input;
    position_.ran_out = !has_overrun_member();
    made.fault = position_.ran_out ? Fault{"data is truncated"} : corrupt;
  }
  if (made.fault.text) {
    fail(made.fault.kind, fmt::format("the {} {}", format_.name, made.fault.text));
  }
  return std::nullopt;
}

/// Starts a member if one is at the start of `in`. Otherwise it skips some bytes, or fails.
bool Decompressor::enter_member(std::string_view in, Step& step) {
  const bool first = position_.offset == 0;
  const std::size_t skipped = position_.searching ? distance_to_member(in)
                              : first             ? 0
                                                  : padding(in);
  step.consumed += skipped;
  position_.offset += skipped;
  if (skipped > 0) return false;

  position_.member_start = position_.offset;
  position_.searching = false;
  if (!first && !may_start_member(in.substr(0, 1))) {
    fail(ErrorKind::other, fmt::format("what follows the {0} data is not {0}", format_.name));
    return false;
  }
  start_member();
  return true;
}

std::size_t Decompressor::distance_to_member(std::string_view in) const {
  std::size_t distance = position_.offset == position_.member_start ? 1 : 0;
  while (distance < in.size() && !may_start_member(in.substr(distance))) ++distance;
  return distance;
}

bool Decompressor::may_start_member(std::string_view bytes) const {
  return std::ranges::any_of(format_.magics,
                             [&](const Magic& magic) { return magic.allows(bytes); });
}

std::size_t Decompressor::padding(std::string_view in) const {
  return std::min(in.find_first_not_of('\0'), in.size());
}

void Decompressor::fail(ErrorKind kind, std::string cause) {
  cause_ = std::move(cause);
  error_ = {kind, position_.offset, cause_.c_str()};
}

IoError Decompressor::failure() const {
  std::string message = fmt::format("byte {}: {}", error_.offset, error_.cause);
  if (member_start() != 0 && member_start() != error_.offset) {
    message += fmt::format(" (in the {} at byte {})", format_.member, member_start());
  }
  const bool damaged = error_.kind != ErrorKind::limit_exceeded;
  return {damaged ? IoError::Kind::damaged_data : IoError::Kind::other, message};
}

void Decompressor::move_to(std::uint64_t offset) noexcept {
  position_ = {.offset = offset, .member_start = position_.member_start};
  error_ = {};
  out_of_memory_ = false;
}

void Decompressor::search_from(std::uint64_t offset) noexcept {
  move_to(offset);
  position_.searching = true;
}

void Decompressor::reset() noexcept {
  use_dictionary(nullptr);
  position_ = {};
  move_to(0);
}

Unpacked decompress(Decompressor& decompressor, std::string_view in, std::size_t limit,
                    std::string& out) {
  constexpr std::size_t piece = 64 * 1024;
  decompressor.reset();
  out.clear();
  for (;;) {
    const std::size_t size = out.size();
    // One byte past the limit tells "too large" from "exactly as large".
    out.resize(size + std::min(piece, limit - size) + 1);
    const Step step = decompressor.step(in, std::span(out).subspan(size), true);
    in.remove_prefix(step.consumed);
    out.resize(std::min(size + step.produced, limit));
    if (size + step.produced > limit) return Unpacked::too_large;
    if (step.status == Status::done) return Unpacked::whole;
    if (decompressor.out_of_memory()) throw std::bad_alloc();
    if (step.status == Status::error) return Unpacked::broken;
  }
}

}  // namespace escpipe::io
