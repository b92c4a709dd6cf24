#include "tools/jobs/destinations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "engine/core/wording.hpp"
#include "engine/io/compression.hpp"
#include "engine/records/json/json_filter.hpp"
#include "tools/archive/extract/extract.hpp"
#include "tools/jobs/input.hpp"
#include "tools/jobs/paths.hpp"

namespace escpipe::jobs {
namespace {

std::string_view suffix_of(io::Compression compression) {
  const auto formats = io::compression_formats();
  const auto format = std::ranges::find(formats, compression, &io::CompressionFormat::compression);
  return format == formats.end() ? "" : format->suffix;
}

/// "a.warc.gz" becomes "a.jsonl.gz", or has the suffix of the compression that is `wanted`.
std::string extracted_name(std::string_view name, std::optional<io::Compression> wanted) {
  const io::Compression named = io::compression_by_suffix(name);
  return fmt::format("{}.jsonl{}",
                     archive::without_archive_suffix(without_compression_suffix(name)),
                     suffix_of(wanted.value_or(named)));
}

std::string own_output(const Entry& input, const Settings& settings, const Files& files) {
  if (files.in_place) return input.path;
  const std::string name = settings.task == Task::extract
                               ? extracted_name(input.kept_path, settings.compression)
                               : input.kept_path;
  return joined_path(*files.output_dir, name);
}

/// Nothing unless the file can be read, and starts with a line that is a JSON object.
std::optional<std::vector<std::string>> first_keys(const std::string& path, std::size_t max_line,
                                                   const Meter& meter) try {
  Input file(path, meter);
  file.decompress();
  file.drop_bom();
  io::Buffer line;
  while (line.size() <= max_line) {
    const std::span<char> room = line.room(16 * 1024);
    const std::string_view piece(room.data(), file.source().read(room));
    const std::size_t end = piece.find('\n');
    line.commit(std::min(end, piece.size()));
    if (piece.empty() || end != std::string_view::npos) break;
  }
  return records::json_keys(line.view());
} catch (const IoError&) {
  return std::nullopt;
}

class Claims {
 public:
  Claims(std::span<const Entry> inputs, const Files& files) : in_place_(files.in_place) {
    if (has_output_per_input(files)) outputs_.reserve(inputs.size());
    for (const Entry& input : inputs) {
      if (input.file) inputs_.emplace_back(*input.file, input.path);
    }
    if (const auto list = files.list ? input_file(*files.list) : std::nullopt) {
      inputs_.emplace_back(*list, *files.list);
    }
    std::ranges::stable_sort(inputs_, {}, &NamedFile::first);
  }

  /// Returns whether a regular file is there already.
  bool claim_own(const std::string& output, const std::string& input) {
    auto [name, file] = resolve_(output);
    if (!in_place_) keep_off_inputs(file, Notice::Kind::output_is_input);
    // A path such as "missing/" has no name to keep, and fails when it is opened.
    if (!output.ends_with('/')) claim(std::move(name), output, input, Notice::Kind::outputs_clash);
    return file.has_value();
  }

  void claim_shared(const std::string& output, std::string_view what, Notice::Kind kind) {
    if (output == "-") {
      return keep_off_inputs(io::RegularFile::behind(io::StandardStream::output), kind);
    }
    keep_off_inputs(io::RegularFile::at(output), kind);
    const std::string name = resolve_(output).name;
    if (name != "/dev/null") claim(name, output, what, Notice::Kind::other);
  }

 private:
  using NamedFile = std::pair<io::RegularFile, std::string_view>;

  void keep_off_inputs(const std::optional<io::RegularFile>& output, Notice::Kind kind) const {
    if (!output) return;
    const auto input = std::ranges::lower_bound(inputs_, *output, {}, &NamedFile::first);
    if (input == inputs_.end() || input->first != *output) return;
    throw Refusal(kind, input_name(std::string(input->second)) + " is both an input and an output");
  }

  void claim(std::string name, const std::string& output, std::string_view what,
             Notice::Kind kind) {
    const auto [earlier, is_new] = outputs_.try_emplace(std::move(name), what);
    if (is_new) return;
    if (earlier->second == what)
      throw Refusal(Notice::Kind::other, printable(what) + " is given twice");
    throw Refusal(kind, printable(fmt::format("{} and {} would both be written to {}",
                                              earlier->second, what, output)));
  }

  bool in_place_;
  Resolver resolve_;
  /// Sorted by file.
  std::vector<NamedFile> inputs_;
  /// From each real name to what is written there.
  std::unordered_map<std::string, std::string_view> outputs_;
};

}  // namespace

std::vector<Transfer> plan_transfers(const std::vector<Entry>& inputs, const Settings& settings,
                                     const Files& files) {
  Claims claims(inputs, files);
  std::vector<Transfer> transfers;
  if (has_output_per_input(files)) {
    for (const Entry& input : inputs) {
      std::string output = own_output(input, settings, files);
      const bool exists = claims.claim_own(output, input.path);
      if (!exists || !files.skip_existing) transfers.push_back({input, std::move(output)});
    }
  } else {
    claims.claim_shared(files.output.value_or("-"), "the result", Notice::Kind::output_is_input);
    for (const Entry& input : inputs) transfers.push_back({input});
  }
  if (files.statistics) {
    claims.claim_shared(*files.statistics, "the statistics", Notice::Kind::other);
  }
  return transfers;
}

void check_keys_of_existing(const std::vector<Entry>& inputs, const Settings& settings,
                            const Files& files, const archive::PageRequest& request,
                            const std::stop_token& stop) {
  std::vector<std::string> wanted;
  wanted.reserve(request.fields().size());
  for (const archive::PageField& field : request.fields()) wanted.push_back(field.key);
  const std::size_t max_line = std::max(settings.max_record, records::default_max_record);
  std::atomic<std::uint64_t> uncounted = 0;
  for (const Entry& input : inputs) {
    const std::string output = own_output(input, settings, files);
    if (!io::RegularFile::at(output)) continue;
    const auto keys = first_keys(output, max_line, {uncounted, stop});
    if (!keys || std::ranges::is_permutation(*keys, wanted)) continue;
    throw UsageError(
        printable(fmt::format("{} has the fields {}, not {}: choose the same, or another directory",
                              output, fmt::join(*keys, ", "), fmt::join(wanted, ", "))));
  }
}

std::string_view without_compression_suffix(std::string_view path) {
  return path.substr(0, path.size() - suffix_of(io::compression_by_suffix(path)).size());
}

bool is_standard_output(const std::string& path) {
  const auto file = io::RegularFile::at(path);
  return path == "-" || path == "/dev/stdout" ||
         (file && file == io::RegularFile::behind(io::StandardStream::output));
}

}  // namespace escpipe::jobs
