// Which file each result goes to, and whether that is safe.
#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/file.hpp"
#include "engine/io/output_file.hpp"
#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Whether each input has its own output, as with -O and -i.
bool has_output_per_input(const Settings& settings);

/// With -O or -i, where the result of `input` goes.
std::string output_path_for(const std::string& input, const Settings& settings);

/// Whether `path` is "-" or another name of standard output, such as /dev/stdout. That must be
/// written to as it is, not replaced: it may be a file that is being appended to.
bool is_standard_output(const std::string& path);

/// Standard output, or a file that appears when it is committed.
class Destination final : public Sink {
 public:
  explicit Destination(const std::string& path) {
    if (is_standard_output(path)) {
      standard_output_.emplace(STDOUT_FILENO, "standard output");
    } else {
      file_.emplace(path);
    }
  }

  void write(std::string_view bytes) override {
    file_ ? file_->write(bytes) : standard_output_->write(bytes);
  }
  void commit() {
    if (file_) file_->commit();
  }

  bool needs_commit() const { return file_ && file_->is_draft(); }

 private:
  std::optional<io::FileSink> standard_output_;
  std::optional<io::OutputFile> file_;
};

io::Compression compression_by_suffix(const std::string& path);

/// Throws `UsageError` if an output would overwrite an input or another output.
void check_destinations(const Settings& settings);

}  // namespace escpipe::cli
