#include "tools/cli/destinations.hpp"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/file.hpp"
#include "tools/cli/input.hpp"

namespace escpipe::cli {
namespace {

namespace fs = std::filesystem;

/// The same for every spelling of a path, whether or not the file exists.
std::string resolved(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical.string();
}

std::optional<io::RegularFile> output_file(const std::string& path) {
  return path == "-" ? io::RegularFile::behind(STDOUT_FILENO) : io::RegularFile::at(path);
}

class Claims {
 public:
  explicit Claims(const Settings& settings) {
    for (const std::string& path : settings.inputs) {
      if (const auto file = input_file(path, settings)) {
        inputs_[{file->device, file->inode}] = input_name(path, settings);
      }
    }
  }

  void keep_off_inputs(const std::string& output, const std::string& advice) const {
    const auto file = output_file(output);
    const auto input = file ? inputs_.find({file->device, file->inode}) : inputs_.end();
    if (input == inputs_.end()) return;
    throw UsageError(input->second + " is both an input and an output" + advice);
  }

  void claim(const std::string& output, const std::string& what) {
    const auto [earlier, is_new] = outputs_.try_emplace(resolved(output), what);
    if (is_new) return;
    throw UsageError(earlier->second + " and " + what + " would both be written to " +
                     printable(output));
  }

 private:
  std::map<std::pair<dev_t, ino_t>, std::string> inputs_;
  std::map<std::string, std::string> outputs_;
};

}  // namespace

bool has_output_per_input(const Settings& settings) {
  return settings.output_dir || settings.in_place;
}

std::string output_path_for(const std::string& input, const Settings& settings) {
  if (settings.in_place) return input;
  return fs::path(*settings.output_dir) / fs::path(input).filename();
}

bool is_standard_output(const std::string& path) {
  const auto file = io::RegularFile::at(path);
  return path == "-" || path == "/dev/stdout" ||
         (file && file == io::RegularFile::behind(STDOUT_FILENO));
}

io::Compression compression_by_suffix(const std::string& path) {
  const std::string suffix = ascii::to_lower(fs::path(path).extension().string());
  if (suffix == ".gz") return io::Compression::gzip;
  return suffix == ".zst" ? io::Compression::zstd : io::Compression::none;
}

void check_destinations(const Settings& settings) {
  const std::string advice = "; to replace a file, use --in-place";
  Claims claims(settings);
  if (has_output_per_input(settings)) {
    for (const std::string& input : settings.inputs) {
      const std::string output = output_path_for(input, settings);
      if (!settings.in_place) claims.keep_off_inputs(output, advice);
      if (fs::path(output).has_filename()) claims.claim(output, printable(input));
    }
  } else {
    const std::string output = settings.output.value_or("-");
    claims.keep_off_inputs(output, advice);
    if (output != "-" && resolved(output) != "/dev/null") claims.claim(output, "the result");
  }
  if (settings.stats_json) {
    claims.keep_off_inputs(*settings.stats_json, "");
    claims.claim(*settings.stats_json, "the statistics");
  }
}

}  // namespace escpipe::cli
