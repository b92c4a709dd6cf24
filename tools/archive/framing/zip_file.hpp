// Reads the members of a ZIP file, by libzip. What fails throws `IoError`.
#pragma once

#include <zip.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>

#include <escpipe/io.hpp>

#include "engine/io/sources.hpp"

namespace escpipe::archive {

class ZipFile {
 public:
  /// `bytes` must outlive it.
  explicit ZipFile(const io::RandomAccess& bytes);
  ZipFile(const ZipFile&) = delete;
  ZipFile& operator=(const ZipFile&) = delete;

  std::uint64_t member_count() const;
  /// In UTF-8.
  std::string member_name(std::uint64_t index);

 private:
  friend class ZipMember;

  zip_int64_t serve(void* data, zip_uint64_t size, zip_source_cmd_t command) noexcept;
  [[noreturn]] void fail(zip_error_t* error) const;
  [[noreturn]] void fail() const { fail(zip_get_error(zip_.get())); }

  const io::RandomAccess& bytes_;
  std::uint64_t offset_ = 0;
  /// What reading `bytes_` has thrown, which cannot pass through libzip, and what that is told.
  std::exception_ptr read_failure_;
  zip_error_t read_error_{};
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
};

/// The bytes of one member. If its checksum is wrong, the read at its end throws.
class ZipMember final : public Source {
 public:
  /// `file` must outlive it.
  ZipMember(ZipFile& file, std::uint64_t index);

  std::size_t read(std::span<char> into) override;

  /// For bytes that have checksums of their own, which tell more exactly what is damaged.
  void ignore_checksum() { ignores_checksum_ = true; }

  /// A deflated member is inflated again to go back in it, which it allows only a few times.
  io::RandomAccess random_access();

 private:
  void open();
  void seek(std::uint64_t offset);

  ZipFile& file_;
  zip_stat_t status_{};
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member_{nullptr, zip_fclose};
  std::uint64_t offset_ = 0;
  unsigned rewinds_ = 0;
  bool ignores_checksum_ = false;
};

}  // namespace escpipe::archive
