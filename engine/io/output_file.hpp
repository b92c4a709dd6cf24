#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/file.hpp"
#include "engine/io/system.hpp"

namespace escpipe::io {

/// The folder that `path` is in: "." if it names none.
std::string folder_of(const std::string& path);

/// Whether a new file can take the place of what is at `path`, if anything is. That is not so for
/// a folder, a device, a FIFO, or a descriptor such as /dev/stdin, whatever file is behind it.
bool is_replaceable(const std::string& path);

/// A file that gets its name only when it is whole and on disk. Until `commit`, whatever happens
/// to the process, an older file of that name is untouched; the new one inherits who may use it.
/// A symbolic link is followed. What is not replaceable is written directly.
class OutputFile final : public Sink {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  void write(std::string_view bytes) override;
  void commit();

  /// False for what is written directly.
  bool is_draft() const { return !target_.empty(); }

  /// For a process that is about to be ended by a signal: removes every unfinished file that has a
  /// name. Threads that then go on to name one wait for good.
  static void abandon_all();

 private:
  void create_draft();
  void name_draft(const std::function<void(const std::string&)>& create);
  template <class Action>
  void naming_errors(Action action) const;

  std::string path_;
  /// What the draft will be renamed to. Empty if there is no draft.
  std::string target_;
  /// Empty while the draft has no name.
  std::string draft_;
  File file_;
};

}  // namespace escpipe::io
