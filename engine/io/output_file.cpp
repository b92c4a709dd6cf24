#include "engine/io/output_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <random>
#include <utility>
#include <vector>

namespace escpipe::io {
namespace {

namespace fs = std::filesystem;

struct NamedDrafts {
  std::mutex mutex;
  /// Each belongs to an `OutputFile`.
  std::vector<const std::string*> paths;
};

NamedDrafts& named_drafts() {
  static NamedDrafts drafts;
  return drafts;
}

void forget_draft(std::string& path) {
  const std::lock_guard lock(named_drafts().mutex);
  std::erase(named_drafts().paths, &path);
  path.clear();
}

/// The file or descriptor that `path` leads to, which need not exist. `path` has no loop of links.
std::string follow_links(std::string path) {
  std::error_code not_a_link;
  for (;;) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link || names_a_descriptor(path)) return path;
    path = (fs::path(path).parent_path() / next).string();
  }
}

/// Hidden, and unlike any result, in case the process dies while the draft has this name.
std::string draft_name_beside(const std::string& target) {
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  return fmt::format("{}/.escpipe-{}.partial", folder_of(target), number);
}

}  // namespace

std::string folder_of(const std::string& path) {
  const fs::path parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

bool is_replaceable(const std::string& path) {
  if (names_a_descriptor(path)) return false;
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::regular) return !names_a_descriptor(follow_links(path));
  return error == std::errc::no_such_file_or_directory && !path.empty();
}

template <class Action>
void OutputFile::naming_errors(Action action) const {
  try {
    action();
  } catch (const IoError& error) {
    throw write_error(path_, error.what(), error.kind());
  }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  naming_errors([&] {
    if (is_replaceable(path_)) return create_draft();
    file_ = File::open_to_append(path_);
  });
}

OutputFile::~OutputFile() {
  if (draft_.empty()) return;
  file_ = {};
  remove_file(draft_);
  forget_draft(draft_);
}

void OutputFile::abandon_all() {
  named_drafts().mutex.lock();
  for (const std::string* path : named_drafts().paths) remove_file(*path);
}

void OutputFile::create_draft() {
  target_ = follow_links(path_);
  // Renaming would fail too, but only after all the work.
  if (is_mount_point(target_)) throw IoError(IoError::Kind::mount_point, {});
  const Access access = RegularFile::at(target_) ? Access::owner_only : Access::usual;
  // A file without a name vanishes even on kill -9. Some file systems, such as NFS, have none.
  if (std::optional<File> nameless = File::create_nameless(folder_of(target_), access)) {
    file_ = std::move(*nameless);
  } else {
    name_draft([&](const std::string& name) { file_ = File::create(name, access); });
  }
}

// Nothing can fail between making the name and noting it.
void OutputFile::name_draft(const std::function<void(const std::string&)>& create) {
  std::string name = draft_name_beside(target_);
  auto& [mutex, paths] = named_drafts();
  const std::lock_guard lock(mutex);
  paths.reserve(paths.size() + 1);
  create(name);
  draft_ = std::move(name);
  paths.push_back(&draft_);
}

void OutputFile::write(std::string_view bytes) {
  naming_errors([&] { file_.write(bytes); });
}

void OutputFile::commit() {
  if (!is_draft()) return;
  naming_errors([&] {
    file_.sync();
    // A link cannot replace a file, so a nameless one takes a rename too.
    if (draft_.empty()) name_draft([&](const std::string& name) { file_.give_name(name); });
    file_.copy_access_from(target_);
    file_ = {};
    replace_file(draft_, target_);
  });
  forget_draft(draft_);
}

}  // namespace escpipe::io
