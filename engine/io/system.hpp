// All that files and the command need of the operating system. The files *_NAME.cpp implement
// it for each system. Paths are UTF-8 where a system cares. What fails throws an
// `IoError` that gives the cause alone.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace escpipe::io {

enum class StandardStream { input, output, error };

/// A regular file. Two are equal if they are the same file, under whatever names.
struct RegularFile {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  /// The upper half of `inode`, where that has 128 bits.
  std::uint64_t inode_high = 0;

  /// Nothing if there is no such file, or it is of another kind.
  static std::optional<RegularFile> at(const std::string& path);
  static std::optional<RegularFile> behind(StandardStream stream);

  friend std::weak_ordering operator<=>(const RegularFile& a, const RegularFile& b) {
    return std::tie(a.device, a.inode, a.inode_high) <=> std::tie(b.device, b.inode, b.inode_high);
  }
  friend bool operator==(const RegularFile& a, const RegularFile& b) { return std::is_eq(a <=> b); }
};

/// What is at a path itself: a symbolic link is not followed.
struct PathStatus {
  /// `missing` also stands for what cannot be examined.
  enum class Kind { missing, regular, link, other };

  Kind kind = Kind::missing;
  /// Only for `regular`.
  RegularFile file;

  static PathStatus of(const std::string& path);
};

/// The same for two paths that differ only in ways that the system ignores, such as letter case.
std::string folded_path(std::string path);

/// Who may use a new file.
enum class Access { usual, owner_only };

/// An open file, pipe or terminal.
class File {
 public:
  File() = default;
  /// The stream stays open afterwards.
  explicit File(StandardStream stream);
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(owned_, other.owned_);
    return *this;
  }
  ~File();

  static File open_to_read(const std::string& path);
  /// For what exists and cannot be replaced: a device, a FIFO or a descriptor.
  static File open_to_append(const std::string& path);
  /// Fails if `path` exists.
  static File create(const std::string& path, Access access);
  /// A file that vanishes with the process unless it is given a name, if `folder` can have one.
  static std::optional<File> create_nameless(const std::string& folder, Access access);

  std::optional<RegularFile> regular() const;

  /// Whether `read` would return at once.
  bool ready() const;
  /// Both return 0 at the end. Several threads may use `read_at` at once.
  std::size_t read(std::span<char> into) const;
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;
  void write(std::string_view bytes) const;

  /// Takes on the mode, group and ACL of the file at `path`, if there is one, and its owner where
  /// that is permitted. Nobody but this user gains a right by it.
  void copy_access_from(const std::string& path) const;
  /// Returns when what was written is on the disk.
  void sync() const;
  /// For a nameless file. Fails if `path` exists.
  void give_name(const std::string& path) const;

 private:
  explicit File(std::intptr_t owned_handle) : handle_(owned_handle), owned_(true) {}

  std::intptr_t handle_ = -1;
  bool owned_ = false;
};

/// Whether `path` stands for an open file, as /dev/fd/3 does, and not for an entry of a folder.
bool names_a_descriptor(const std::string& path);

/// Whether something is mounted at `path`, as far as the system can tell.
bool is_mount_point(const std::string& path);

/// Renames in one step, over any file at `to`, and makes that last.
void replace_file(const std::string& from, const std::string& to);

/// Does not allocate, and ignores failure.
void remove_file(const std::string& path) noexcept;

bool is_terminal(StandardStream stream);
std::optional<std::size_t> terminal_columns(StandardStream stream);

/// The cores that this process may run on, or fewer if its container's quota is less.
unsigned usable_cores();

/// How many more files can be open at once, counted up to `wanted`.
std::size_t openable_files(std::size_t wanted);

// The rest changes the whole process, so it is for a program's `main` and never for a library.

/// Writes to standard error. If that fails, there is nowhere to tell.
void print_error(std::string_view text);

/// Those after the program's name, from what `main` is given.
std::vector<std::string> program_arguments(int count, char** arguments);

/// The paths that a file operand stands for: itself, where the shell has expanded it. They are
/// relative to `root`, which may be empty.
std::vector<std::string> expand_wildcards(const std::string& operand, const std::string& root);

/// To be called first of all. Makes a closed pipe and a file size limit into failed writes.
void prepare_process();

/// Allows as many open files as the system would grant.
void raise_open_file_limit();

/// Has Ctrl-C and its like remove unfinished output files before they end the process. To be called
/// before any other thread starts.
void remove_drafts_on_interruption();

}  // namespace escpipe::io
