#include "tools/jobs/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "engine/core/wording.hpp"
#include "tools/jobs/input.hpp"
#include "tools/jobs/old_archive.hpp"
#include "tools/jobs/resolver.hpp"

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

class Lister {
 public:
  Lister(const Files& files, Task task, const std::stop_token& stop, Reporter& reporter)
      : files_(files), task_(task), meter_{uncounted_, stop}, reporter_(reporter) {
    if (files.root) real_root_ = resolve_(fs::path(*files.root) / ".").name;
    if (!real_root_.ends_with('/')) real_root_ += '/';
  }

  std::vector<Entry> list() && {
    for (const std::string& path : files_.inputs) add(path);
    if (files_.list) {
      // In a list, "-" is a name like any other.
      for (const std::string& path : read_list(*files_.list)) add(path == "-" ? "./-" : path);
    }
    return std::move(entries_);
  }

 private:
  std::vector<std::string> read_list(const std::string& path) const try {
    Input list(path, meter_);
    list.decompress();
    list.decode_text(std::nullopt);
    list.drop_bom();
    return read_paths(list.source());
  } catch (const IoError& error) {
    Notice notice = notice_of(error);
    notice.input = path;
    throw Failure(std::move(notice));
  }

  void add(const std::string& given) {
    meter_.heed_stop();
    Entry entry =
        files_.root ? below_root(given) : Entry{given, fs::path(given).filename().string()};
    entry.file = input_file(entry.path);
    std::error_code ignored;
    // To replace a whole tree is too much for one slip of the hand.
    if (entry.file || files_.in_place || entry.path == "-" ||
        !fs::is_directory(entry.path, ignored)) {
      return entries_.push_back(std::move(entry));
    }
    const std::size_t before = entries_.size();
    add_directory(entry.path, files_.root ? entry.kept_path : "");
    std::ranges::sort(entries_.begin() + std::ptrdiff_t(before), entries_.end(), {}, &Entry::path);
    if (entries_.size() == before) {
      leave_out(entry.path, task_ == Task::extract ? "the directory has no archives or pages"
                                                   : "the directory has no files");
    }
  }

  Entry below_root(const std::string& given) {
    fs::path relative = fs::path(given).lexically_normal();
    if (relative.has_root_path()) {
      relative = relative.lexically_relative(fs::absolute(*files_.root).lexically_normal());
    }
    if (relative.empty() || *relative.begin() == "..") refuse(given);
    const fs::path path = relative == "." ? fs::path(*files_.root) : *files_.root / relative;
    keep_inside_root(path);
    return {path.string(), relative == "." ? "" : relative.string()};
  }

  /// A link may lead out of the root, too.
  void keep_inside_root(const fs::path& path) {
    if (files_.root && !(resolve_(path).name + '/').starts_with(real_root_)) refuse(path.string());
  }

  [[noreturn]] void refuse(const std::string& path) const {
    throw Refusal(Notice::Kind::outside_root,
                  fmt::format("{} leads out of {}", printable(path), printable(*files_.root)));
  }

  void add_directory(const fs::path& directory, const fs::path& kept) {
    // It is closed before the next one is opened, since descriptors may be short.
    std::vector<fs::directory_entry> children;
    std::error_code error;
    for (fs::directory_iterator child(directory, error);
         !error && child != fs::directory_iterator(); child.increment(error)) {
      if (!child->path().filename().string().starts_with('.')) children.push_back(*child);
    }
    if (error) return reporter_.tell(directory.string(), {Notice::Kind::io, error.message()});
    for (const fs::directory_entry& child : children) {
      add_child(child, kept / child.path().filename());
    }
  }

  void add_child(const fs::directory_entry& child, const fs::path& kept) {
    meter_.heed_stop();
    std::error_code ignored;
    Entry entry{child.path().string(), kept.string(), io::RegularFile::at(child.path().string())};
    const bool is_link = child.is_symlink(ignored);
    if (!entry.file && child.is_directory(ignored)) {
      if (files_.output_dir && fs::equivalent(child, *files_.output_dir, ignored)) return;
      if (is_link) return leave_out(entry.path, "a link to a directory is not followed");
      return add_directory(child, kept);
    }
    if (!is_wanted(entry)) return;
    if (!entry.file && child.exists(ignored)) {
      return leave_out(entry.path, "this is not a regular file, so it is left out");
    }
    if (is_link) keep_inside_root(child);
    entries_.push_back(std::move(entry));
  }

  bool is_wanted(const Entry& entry) const {
    // The shell has just made it, to receive the output.
    if (entry.file && entry.file == standard_output_ && entry.file->size == 0) return false;
    if (task_ != Task::extract) return true;
    return archive::is_archive_or_page(entry.path) || (entry.file && holds_archive(entry.path));
  }

  bool holds_archive(const std::string& path) const try {
    Input input(path, meter_);
    input.decompress();
    return !archive::archive_kind(input.first_bytes()).empty();
  } catch (const IoError&) {
    return false;
  }

  void leave_out(const std::string& path, const char* why) {
    reporter_.tell(path, {.kind = Notice::Kind::left_out, .message = why, .is_warning = true});
  }

  const Files& files_;
  Task task_;
  std::atomic<std::uint64_t> uncounted_ = 0;
  Meter meter_;
  Reporter& reporter_;
  Resolver resolve_;
  /// It ends in a slash.
  std::string real_root_;
  std::optional<io::RegularFile> standard_output_ =
      io::RegularFile::behind(io::StandardStream::output);
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> list_inputs(const Files& files, Task task, const std::stop_token& stop,
                               Reporter& reporter) {
  return files.text ? std::vector<Entry>(1) : Lister(files, task, stop, reporter).list();
}

}  // namespace escpipe::jobs
