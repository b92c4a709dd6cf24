#include "engine/io/output_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <random>
#include <set>
#include <utility>

namespace escpipe::io {
namespace {

namespace fs = std::filesystem;

struct NamedDrafts {
  std::mutex mutex;
  std::set<std::string> paths;
};

NamedDrafts& named_drafts() {
  static NamedDrafts drafts;
  return drafts;
}

void forget_draft(const std::string& path) {
  const std::lock_guard lock(named_drafts().mutex);
  named_drafts().paths.erase(path);
}

fs::path directory_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Whether `path` stands for an open file, as /dev/fd/3 does, and not for an entry of a directory.
bool names_a_descriptor(const fs::path& path) {
  struct statfs system;
  return ::statfs(directory_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/// The file or descriptor that `path` leads to, which need not exist. `path` has no loop of links.
fs::path follow_links(fs::path path) {
  std::error_code not_a_link;
  for (;;) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link || names_a_descriptor(path)) return path;
    path = path.parent_path() / next;
  }
}

/// Hidden, and unlike any result, in case the process dies while the draft has this name.
std::string draft_name_beside(const fs::path& target) {
  std::random_device random;
  const std::string number = std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
  return directory_of(target) / (".escpipe-" + number + ".partial");
}

/// The name by which a file that has none can be linked.
std::string name_in_proc(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat status;
  if (::stat(path_.c_str(), &status) != 0) {
    check(errno == ENOENT);
    create_draft(0666);
  } else if (S_ISREG(status.st_mode) && !names_a_descriptor(follow_links(path_))) {
    replaced_ = status;
    create_draft(0600);
  } else {
    const int append = S_ISREG(status.st_mode) ? O_APPEND : 0;
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | append));
    check(static_cast<bool>(file_));
  }
  sink_.emplace(file_.get(), path_);
}

OutputFile::~OutputFile() {
  if (draft_.empty()) return;
  ::unlink(draft_.c_str());
  forget_draft(draft_);
}

void OutputFile::abandon_all() {
  named_drafts().mutex.lock();
  for (const std::string& path : named_drafts().paths) ::unlink(path.c_str());
}

// A file without a name vanishes even on kill -9. Some file systems, such as NFS, have none.
void OutputFile::create_draft(mode_t mode) {
  target_ = follow_links(path_);
  file_ = Descriptor(::open(directory_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file_ && ::access(name_in_proc(file_).c_str(), F_OK) == 0) return;

  name_draft([&](const char* name) {
    file_ = Descriptor(::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    return static_cast<bool>(file_);
  });
}

void OutputFile::name_draft(const std::function<bool(const char*)>& create) {
  const std::string name = draft_name_beside(target_);
  const std::lock_guard lock(named_drafts().mutex);
  check(create(name.c_str()));
  draft_ = name;
  named_drafts().paths.insert(name);
}

void OutputFile::commit() {
  if (!is_draft()) return;
  if (replaced_) {
    // Only root may give a file away. If it stays ours, it must not run as us.
    const bool same_owner = ::fchown(file_.get(), replaced_->st_uid, replaced_->st_gid) == 0;
    check(::fchmod(file_.get(), replaced_->st_mode & (same_owner ? 07777 : 0777)) == 0);
  }
  check(::fsync(file_.get()) == 0);
  if (draft_.empty()) {
    // A link cannot replace a file, so it takes a rename too.
    name_draft([from = name_in_proc(file_)](const char* name) {
      return ::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  check(::rename(draft_.c_str(), target_.c_str()) == 0);
  forget_draft(std::exchange(draft_, {}));

  // Either file is whole, so a directory that cannot be synced is no failure.
  const Descriptor directory(::open(directory_of(target_).c_str(), O_RDONLY | O_CLOEXEC));
  if (directory) ::fsync(directory.get());
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) throw WriteError(path_, errno);
}

}  // namespace escpipe::io
