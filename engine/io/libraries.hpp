// The adapters to the compression libraries, one file each, and what they share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "engine/io/compression.hpp"

namespace escpipe::io {

/// How much output a compressor is given room for at a time.
inline constexpr std::uint32_t room_size = 256 * 1024;

/// For the libraries that count in 32 bits.
inline std::uint32_t clamped(std::size_t size) { return std::min<std::size_t>(size, 1U << 30); }

std::unique_ptr<Compressor> make_gzip_compressor();
std::unique_ptr<Compressor> make_zstd_compressor();
std::unique_ptr<Compressor> make_xz_compressor();
std::unique_ptr<Compressor> make_bzip2_compressor();

std::unique_ptr<Decompressor> make_gzip_decompressor();
std::unique_ptr<Decompressor> make_xz_decompressor();
std::unique_ptr<Decompressor> make_bzip2_decompressor();

}  // namespace escpipe::io
