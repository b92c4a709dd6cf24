#include "tools/jobs/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "engine/core/wording.hpp"
#include "filters/page/charset/sniffing.hpp"
#include "tools/archive/extract/extract.hpp"
#include "tools/archive/rewrite/archive.hpp"
#include "tools/jobs/input.hpp"
#include "tools/jobs/paths.hpp"

namespace escpipe::jobs {
namespace {

namespace fs = std::filesystem;

/// No system allows a longer path.
constexpr std::size_t longest_path = 32 * 1024;

/// The lines that are not empty, without their ends.
std::vector<std::string> read_paths(Source& source) {
  std::vector<std::string> lines(1);
  std::array<char, 16 * 1024> buffer;
  std::uint64_t number = 1;
  while (const std::size_t size = source.read(buffer)) {
    for (const char c : std::string_view(buffer.data(), size)) {
      if (c == '\0' || lines.back().size() > longest_path) {
        throw IoError(fmt::format("line {}: this is no path, and a list has one a line", number));
      }
      number += c == '\n';
      if (c != '\n' && c != '\r') {
        lines.back() += c;
      } else if (!lines.back().empty()) {
        lines.emplace_back();
      }
    }
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::vector<std::string> read_list(const std::string& path, const Meter& meter) try {
  Input list(path, meter);
  list.decompress();
  list.decode_text(std::nullopt);
  list.drop_bom();
  return read_paths(list.source());
} catch (const IoError& error) {
  Notice notice = notice_of(error);
  notice.input = path;
  throw Failure(std::move(notice));
}

/// MIME Sniffing takes all that has an XML declaration for XML, but old sites begin XHTML so.
bool starts_as_xhtml(std::string_view start) {
  start = page::without_utf8_mark(start);
  if (!ascii::trim(start).starts_with("<?xml")) return false;
  archive::take_until(start, '>');
  const std::string rest = ascii::to_lower(ascii::trim(start));
  return rest.starts_with("<!doctype html") || rest.starts_with("<html");
}

bool holds_pages(const std::string& path, const Meter& meter) try {
  Input input(path, meter);
  input.decompress();
  input.decode_text(std::nullopt);
  const std::string_view start = input.first_bytes();
  return !archive::archive_kind(start).empty() || page::looks_like_html(start) ||
         starts_as_xhtml(start);
} catch (const IoError&) {
  return false;
} catch (const Failure&) {
  meter.heed_stop();
  return false;
}

/// The directory that inputs may not lead out of, by their spelling or through a link.
class Root {
 public:
  explicit Root(const std::string& path)
      : path_(path), real_prefix_(joined_path(resolve_(joined_path(path, ".")).name, "")) {
    std::error_code error;
    if (fs::is_directory(path, error)) return;
    throw Failure({Notice::Kind::io, error ? error.message() : "Not a directory", path});
  }

  Entry entry_for(const std::string& given) {
    std::string kept = is_plain(given) ? given : normalized(given);
    std::string path = joined_path(path_, kept);
    const auto file = admit(path);
    return {std::move(path), std::move(kept), file, true};
  }

  std::optional<io::RegularFile> admit(const std::string& path) {
    const Resolver::Resolved real = resolve_(path);
    if (!joined_path(real.name, "").starts_with(real_prefix_)) refuse(path);
    return real.file;
  }

 private:
  /// Whether it is relative and normal on every system, as nearly all are.
  static bool is_plain(std::string_view path) {
    return !path.starts_with('/') && !path.starts_with('.') && path.find("/.") == path.npos &&
           path.find("//") == path.npos && path.find_first_of("\\:") == path.npos;
  }

  std::string normalized(const std::string& given) const {
    fs::path relative = fs::path(given).lexically_normal();
    if (relative.has_root_path()) {
      relative = relative.lexically_relative(fs::absolute(path_).lexically_normal());
    }
    if (relative.empty() || *relative.begin() == "..") refuse(given);
    return relative == "." ? "" : relative.generic_string();
  }

  [[noreturn]] void refuse(const std::string& path) const {
    throw Refusal(Notice::Kind::outside_root,
                  printable(fmt::format("{} leads out of {}", path, path_)));
  }

  Resolver resolve_;
  std::string path_;
  std::string real_prefix_;
};

class Lister {
 public:
  Lister(const Files& files, Task task, const std::stop_token& stop, Reporter& reporter)
      : files_(files), task_(task), meter_{uncounted_, stop}, reporter_(reporter) {
    if (files.root) root_.emplace(*files.root);
  }

  std::vector<Entry> list() && {
    for (const std::string& path : files_.inputs) add(path);
    if (files_.list) {
      for (const std::string& path : read_list(*files_.list, meter_)) {
        add(path == "-" ? "./-" : path);  // In a list it is a name like any other.
      }
    }
    if (task_ == Task::extract) {
      reporter_.tally({"files", "left_out", unwanted_});
      if (entries_.empty()) throw Failure({.message = "there is no archive or page to read"});
    }
    return std::move(entries_);
  }

 private:
  void add(const std::string& given) {
    meter_.heed_stop();
    Entry entry = root_ ? root_->entry_for(given)
                        : Entry{given, std::string(file_name_of(given)), input_file(given)};
    std::error_code ignored;
    // In place, a directory stays an input and fails: one slip would rewrite a whole tree.
    if (entry.file || files_.in_place || given == "-" || !fs::is_directory(entry.path, ignored)) {
      return entries_.push_back(std::move(entry));
    }
    const auto before = std::ssize(entries_);
    const std::uint64_t unwanted_before = unwanted_;
    add_directory(entry.path, root_ ? entry.kept_path : "");
    std::ranges::sort(entries_.begin() + before, entries_.end(), {}, &Entry::path);
    if (unwanted_ > unwanted_before) {
      leave_out(entry.path, fmt::format("left out {} that held no archive or page",
                                        records::count_of(unwanted_ - unwanted_before, "file")));
    } else if (std::ssize(entries_) == before) {
      leave_out(entry.path, "the directory has no files");
    }
  }

  void add_directory(const std::string& directory, const std::string& kept) {
    // It is closed before the next one is opened, since descriptors may be short.
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator child(directory, error);
         !error && child != fs::directory_iterator(); child.increment(error)) {
      names.push_back(child->path().filename().string());
    }
    if (error) return reporter_.tell(directory, {Notice::Kind::io, error.message()});
    for (const std::string& name : names) {
      meter_.heed_stop();
      if (name.starts_with('.')) continue;
      add_child({.path = joined_path(directory, name),
                 .kept_path = joined_path(kept, name),
                 .is_under_root = root_.has_value(),
                 .is_from_directory = true});
    }
  }

  void add_child(Entry entry) {
    const io::PathStatus status = io::PathStatus::of(entry.path);
    const bool is_link = status.kind == io::PathStatus::Kind::link;
    entry.file =
        status.kind == io::PathStatus::Kind::regular ? status.file : input_file(entry.path);
    std::error_code ignored;
    if (!entry.file && fs::is_directory(entry.path, ignored)) {
      if (files_.output_dir && fs::equivalent(entry.path, *files_.output_dir, ignored)) return;
      if (is_link) return leave_out(entry.path, "a link to a directory is not followed");
      return add_directory(entry.path, entry.kept_path);
    }
    // The shell has just made it, to receive the output.
    if (entry.file && entry.file == standard_output_ && entry.file->size == 0) return;
    if (!is_wanted(entry)) {
      ++unwanted_;
      return;
    }
    if (!entry.file && fs::exists(entry.path, ignored)) {
      return leave_out(entry.path, "this is not a regular file, so it is left out");
    }
    if (is_link && root_) root_->admit(entry.path);
    entries_.push_back(std::move(entry));
  }

  bool is_wanted(const Entry& entry) const {
    if (task_ != Task::extract) return true;
    return archive::is_archive_or_page(entry.path) ||
           (entry.file && holds_pages(entry.path, meter_));
  }

  void leave_out(const std::string& path, const std::string& why) {
    reporter_.tell(path, {.kind = Notice::Kind::left_out, .message = why, .is_warning = true});
  }

  const Files& files_;
  Task task_;
  std::atomic<std::uint64_t> uncounted_ = 0;
  Meter meter_;
  Reporter& reporter_;
  std::optional<Root> root_;
  std::optional<io::RegularFile> standard_output_ =
      io::RegularFile::behind(io::StandardStream::output);
  std::vector<Entry> entries_;
  /// The files of directories that are of no kind to extract from.
  std::uint64_t unwanted_ = 0;
};

}  // namespace

std::vector<Entry> list_inputs(const Files& files, Task task, const std::stop_token& stop,
                               Reporter& reporter) {
  return files.text ? std::vector<Entry>(1) : Lister(files, task, stop, reporter).list();
}

}  // namespace escpipe::jobs
