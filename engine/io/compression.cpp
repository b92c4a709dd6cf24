#include "engine/io/compression.hpp"

#include <algorithm>

namespace escpipe::io {

std::unique_ptr<Compressor> make_compressor(Compression compression) {
  switch (compression) {
    case Compression::gzip: return make_gzip_compressor();
    case Compression::zstd: return make_zstd_compressor();
    default: return nullptr;
  }
}

std::string compress(Compression compression, std::string_view in) {
  if (compression == Compression::none) return std::string(in);
  Buffer out;
  make_compressor(compression)->compress(in, true, out);
  return std::string(out.view());
}

Step Decompressor::step(std::string_view in, std::span<char> out, bool last) noexcept {
  Step step{.status = Status::error};
  while (error_.kind == ErrorKind::none) {
    if (!inside_member_ && step.consumed == in.size()) {
      step.status = last ? Status::done : Status::need_input;
      break;
    }
    if (step.produced == out.size()) {
      step.status = Status::need_output;
      break;
    }
    if (!inside_member_) member_start_ = offset_;
    const Advance made = advance(in.substr(step.consumed), out.subspan(step.produced));
    step.consumed += made.consumed;
    step.produced += made.produced;
    offset_ += made.consumed;
    inside_member_ = !made.ends_member;

    const bool starved = inside_member_ && made.consumed == 0 && made.produced == 0;
    if (made.fault || (starved && last)) {
      error_ = {ErrorKind::other, offset_, made.fault ? made.fault : truncated_};
    } else if (starved) {
      step.status = Status::need_input;
      break;
    }
  }
  return step;
}

void Decompressor::reset() noexcept {
  restart();
  error_ = {};
  offset_ = member_start_ = 0;
  inside_member_ = false;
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
    if (step.status == Status::error) return Unpacked::broken;
  }
}

}  // namespace escpipe::io
