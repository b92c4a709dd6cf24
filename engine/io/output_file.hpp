#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/file.hpp"

namespace escpipe::io {

/// A file that gets its name only when it is whole and on disk. Until `commit`, whatever happens
/// to the process, an older file of that name is untouched; the new one inherits its mode and
/// owner. A symbolic link is followed. A device, a FIFO or a descriptor such as /dev/stderr is
/// written directly. Throws `WriteError`.
class OutputFile final : public Sink {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  void write(std::string_view bytes) override { sink_->write(bytes); }
  void commit();

  /// False for what is written directly.
  bool is_draft() const { return !target_.empty(); }

  /// For a process that is about to be ended by a signal: removes every unfinished file that has a
  /// name. Threads that then go on to name one wait for good.
  static void abandon_all();

 private:
  void create_draft(mode_t mode);
  void name_draft(const std::function<bool(const char*)>& create);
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
