#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/file.hpp"

namespace escpipe::io {

/// A file that gets its name only when it is whole and on disk. Until `commit`, whatever happens
/// to the process, an older file of that name is untouched; the new one inherits its mode and
/// owner. A symbolic link is followed. A device or FIFO is written directly. Throws `WriteError`.
class OutputFile final : public Sink {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  void write(std::string_view bytes) override { sink_->write(bytes); }
  void commit();

 private:
  void create_draft(mode_t mode);
  void check(bool succeeded) const;

  std::string path_;
  /// What the draft will be renamed to. Empty if there is no draft.
  std::string target_;
  /// Empty while the draft has no name.
  std::string draft_;
  std::optional<struct stat> replaced_;
  Descriptor file_;
  std::optional<FileSink> sink_;
};

}  // namespace escpipe::io
