// Which file each result goes to, and whether that is safe.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/jobs.hpp>

#include "engine/io/file.hpp"
#include "engine/io/output_file.hpp"
#include "tools/archive/extract/page_request.hpp"
#include "tools/jobs/listing.hpp"

namespace escpipe::jobs {

inline bool has_output_per_input(const Files& files) { return files.output_dir || files.in_place; }

/// An input that is to be read.
struct Transfer {
  const Entry& input;
  /// Empty if all inputs share one.
  std::string output;
};

/// Pairs the inputs with their outputs, but for those that `skip_existing` leaves out. Throws
/// `Refusal` if an output would overwrite an input or another output.
std::vector<Transfer> plan_transfers(const std::vector<Entry>& inputs, const Settings& settings,
                                     const Files& files);

/// Throws `UsageError` if the first line of an output that is there already has other keys than
/// `request` gives.
void check_keys_of_existing(const std::vector<Entry>& inputs, const Settings& settings,
                            const Files& files, const archive::PageRequest& request,
                            const std::stop_token& stop);

/// "a.warc" of "a.warc.gz".
std::string_view without_compression_suffix(std::string_view path);

/// Whether `path` is "-" or another name of standard output, such as /dev/stdout. That must be
/// written to as it is, not replaced: it may be a file that is being appended to.
bool is_standard_output(const std::string& path);

/// Standard output, or a file that appears when it is committed.
class Destination final : public Sink {
 public:
  explicit Destination(const std::string& path) {
    if (is_standard_output(path)) {
      standard_output_.emplace(io::StandardStream::output);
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

}  // namespace escpipe::jobs
