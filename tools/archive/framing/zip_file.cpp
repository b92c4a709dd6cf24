#include "tools/archive/framing/zip_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <new>

namespace escpipe::archive {

ZipFile::ZipFile(const io::RandomAccess& bytes) : bytes_(bytes) {
  const auto serve = [](void* file, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    return static_cast<ZipFile*>(file)->serve(data, size, command);
  };
  zip_error_t error{};
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> text_owner(&error, zip_error_fini);
  zip_source_t* const source = zip_source_function_create(serve, this, &error);
  if (!source) throw std::bad_alloc();
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (zip_) return;
  zip_source_free(source);
  fail(&error);
}

std::uint64_t ZipFile::member_count() const { return zip_get_num_entries(zip_.get(), 0); }

std::string ZipFile::member_name(std::uint64_t index) {
  const char* const name = zip_get_name(zip_.get(), index, ZIP_FL_ENC_GUESS);
  if (!name) fail();
  return name;
}

// https://libzip.org/documentation/zip_source_function.html
zip_int64_t ZipFile::serve(void* data, zip_uint64_t size, zip_source_cmd_t command) noexcept {
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN: offset_ = 0; return 0;
    case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(offset_);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&read_error_, data, size);
    case ZIP_SOURCE_STAT: {
      auto* const status = static_cast<zip_stat_t*>(data);
      status->size = bytes_.size;
      status->valid |= ZIP_STAT_SIZE;
      return sizeof *status;
    }
    case ZIP_SOURCE_SEEK: {
      const zip_int64_t offset =
          zip_source_seek_compute_offset(offset_, bytes_.size, data, size, &read_error_);
      if (offset < 0) return -1;
      offset_ = offset;
      return 0;
    }
    case ZIP_SOURCE_READ:
      try {
        size = std::min(size, bytes_.size - offset_);
        if (size > 0) size = bytes_.read_at(offset_, {static_cast<char*>(data), size});
        offset_ += size;
        return static_cast<zip_int64_t>(size);
      } catch (...) {
        read_failure_ = std::current_exception();
        zip_error_set(&read_error_, ZIP_ER_READ, EIO);
        return -1;
      }
    default: return 0;
  }
}

void ZipFile::fail(zip_error_t* error) const {
  if (read_failure_) std::rethrow_exception(read_failure_);
  const int code = zip_error_code_zip(error);
  if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
  // The list of members is at the end.
  throw IoError(IoError::Kind::damaged_data,
                code == ZIP_ER_NOZIP
                    ? "this is no ZIP data, or it is truncated"
                    : fmt::format("the ZIP data cannot be read: {}", zip_error_strerror(error)));
}

ZipMember::ZipMember(ZipFile& file, std::uint64_t index) : file_(file) {
  if (zip_stat_index(file_.zip_.get(), index, 0, &status_) != 0) file_.fail();
  open();
}

void ZipMember::open() {
  member_.reset(zip_fopen_index(file_.zip_.get(), status_.index, 0));
  if (!member_) file_.fail();
  offset_ = 0;
}

std::size_t ZipMember::read(std::span<char> into) {
  const zip_int64_t size = zip_fread(member_.get(), into.data(), into.size());
  if (size < 0) {
    zip_error_t* const error = zip_file_get_error(member_.get());
    if (ignores_checksum_ && zip_error_code_zip(error) == ZIP_ER_CRC) return 0;
    file_.fail(error);
  }
  offset_ += size;
  return size;
}

io::RandomAccess ZipMember::random_access() {
  return {status_.size, [this](std::uint64_t offset, std::span<char> into) {
            if (offset != offset_) seek(offset);
            return read(into);
          }};
}

void ZipMember::seek(std::uint64_t offset) {
  if (status_.comp_method == ZIP_CM_STORE) {
    if (zip_fseek(member_.get(), static_cast<zip_int64_t>(offset), SEEK_SET) != 0) {
      file_.fail(zip_file_get_error(member_.get()));
    }
    offset_ = offset;
    return;
  }
  if (offset < offset_) {
    // Enough to find a ZIP file's list, and then to read its members in their order.
    constexpr unsigned max_rewinds = 16;
    if (++rewinds_ > max_rewinds) {
      throw IoError("it is deflated, and its members are out of order; unzip it first");
    }
    open();
  }
  for (std::array<char, 16 * 1024> passed; offset_ < offset;) {
    if (read({passed.data(), std::min<std::uint64_t>(passed.size(), offset - offset_)}) == 0) break;
  }
}

}  // namespace escpipe::archive
