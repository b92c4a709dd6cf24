#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <vector>

#include <escpipe/io.hpp>

#include "engine/io/output_file.hpp"
#include "engine/io/system.hpp"

namespace escpipe::io {
namespace {

using Kind = IoError::Kind;

[[noreturn]] void fail(Kind kind) {
  throw IoError(errno == EPIPE ? Kind::closed_pipe : kind, std::generic_category().message(errno));
}

/// The result of a call on an output, unless it is the -1 of a failure.
int checked(int result) {
  if (result < 0) fail(Kind::cannot_write);
  return result;
}

int number_of(std::intptr_t handle) { return static_cast<int>(handle); }

bool poll_for(int descriptor, short event, int milliseconds) {
  pollfd request{descriptor, event, 0};
  return ::poll(&request, 1, milliseconds) > 0;
}

/// Makes a read or write until it neither is interrupted nor finds, on a descriptor that was handed
/// to us in non-blocking mode, that it would have to wait.
template <class Call>
std::size_t transfer(int descriptor, short event, Call call) {
  for (;;) {
    const ssize_t size = call(descriptor);
    if (size >= 0) return size;
    if (errno == EAGAIN) {
      poll_for(descriptor, event, -1);
    } else if (errno != EINTR) {
      fail(event == POLLIN ? Kind::cannot_read : Kind::cannot_write);
    }
  }
}

/// A larger pipe means fewer switches between its two ends. Other files refuse, which is fine.
int enlarged(int descriptor) {
  ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
  return descriptor;
}

std::optional<RegularFile> if_regular(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return RegularFile{status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size)};
}

std::optional<RegularFile> regular_behind(int descriptor) {
  struct stat status;
  return ::fstat(descriptor, &status) == 0 ? if_regular(status) : std::nullopt;
}

mode_t mode_for(Access access) { return access == Access::usual ? 0666 : 0600; }

/// The name by which a file that has none can be linked.
std::string name_in_proc(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

void copy_acl(const std::string& from, int to) {
  constexpr const char* name = "system.posix_acl_access";
  std::vector<char> acl(XATTR_SIZE_MAX);
  const ssize_t size = ::getxattr(from.c_str(), name, acl.data(), acl.size());
  if (size >= 0) {
    checked(::fsetxattr(to, name, acl.data(), size, 0));
  } else if (errno == ENODATA) {
    ::fremovexattr(to, name);  // The folder's default ACL may have given it one.
  } else if (errno != ENOTSUP) {
    fail(Kind::cannot_write);
  }
}

/// The start of one of the kernel's files, or nothing.
std::string kernel_text(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, 4096> text;
  const ssize_t size = ::read(descriptor, text.data(), text.size());
  ::close(descriptor);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// The cores that "QUOTA PERIOD" amounts to, rounded up. A quota of "max" or -1 is none.
unsigned cores_in_quota(const std::string& text) {
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return UINT_MAX;
  return std::min<long long>((quota - 1) / period + 1, UINT_MAX);
}

/// The least quota of this process's control group and those above it. The group's path follows
/// `marker` in /proc/self/cgroup. A container may see only its end, as the root.
template <class ReadQuota>
unsigned least_quota(const std::string& groups, std::string_view marker, ReadQuota read_quota) {
  const std::size_t found = groups.find(marker);
  if (found == std::string::npos) return UINT_MAX;
  const std::size_t start = groups.find('/', found);
  std::string path = groups.substr(start, groups.find('\n', start) - start);
  unsigned least = cores_in_quota(read_quota(path));
  while (path.size() > 1) {
    path.erase(path.rfind('/'));
    least = std::min(least, cores_in_quota(read_quota(path)));
  }
  return least;
}

unsigned cores_by_quota() {
  const std::string groups = kernel_text("/proc/self/cgroup");
  const auto version_2 = [](const std::string& path) {
    return kernel_text("/sys/fs/cgroup" + path + "/cpu.max");
  };
  const auto version_1 = [](const std::string& path) {
    const std::string start = "/sys/fs/cgroup/cpu" + path + "/cpu.cfs_";
    return kernel_text(start + "quota_us") + kernel_text(start + "period_us");
  };
  return std::min({least_quota(groups, "0::/", version_2), least_quota(groups, ":cpu:/", version_1),
                   least_quota(groups, ":cpu,cpuacct:/", version_1)});
}

}  // namespace

std::optional<RegularFile> RegularFile::at(const std::string& path) {
  struct stat status;
  return ::stat(path.c_str(), &status) == 0 ? if_regular(status) : std::nullopt;
}

std::optional<RegularFile> RegularFile::behind(StandardStream stream) {
  return regular_behind(static_cast<int>(stream));
}

PathStatus PathStatus::of(const std::string& path) {
  struct stat status;
  if (::lstat(path.c_str(), &status) != 0) return {};
  if (const auto file = if_regular(status)) return {Kind::regular, *file};
  return {S_ISLNK(status.st_mode) ? Kind::link : Kind::other};
}

std::string folded_path(std::string path) { return path; }

File::File(StandardStream stream) : handle_(enlarged(static_cast<int>(stream))) {}

File::~File() {
  if (owned_) ::close(number_of(handle_));
}

File File::open_to_read(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(Kind::cannot_read);
  return File(enlarged(descriptor));
}

File File::open_to_append(const std::string& path) {
  const int append = RegularFile::at(path) ? O_APPEND : 0;
  return File(enlarged(checked(::open(path.c_str(), O_WRONLY | O_CLOEXEC | append))));
}

File File::create(const std::string& path, Access access) {
  return File(
      checked(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode_for(access))));
}

std::optional<File> File::create_nameless(const std::string& folder, Access access) {
  const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode_for(access));
  if (descriptor < 0) return std::nullopt;
  File file(descriptor);
  if (::access(name_in_proc(descriptor).c_str(), F_OK) != 0) return std::nullopt;
  return file;
}

std::optional<RegularFile> File::regular() const { return regular_behind(number_of(handle_)); }

bool File::ready() const { return poll_for(number_of(handle_), POLLIN, 0); }

// Not mmap: a mapped file that shrinks kills the process.
std::size_t File::read(std::span<char> into) const {
  return transfer(number_of(handle_), POLLIN,
                  [&](int file) { return ::read(file, into.data(), into.size()); });
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
  return transfer(number_of(handle_), POLLIN, [&](int file) {
    return ::pread(file, into.data(), into.size(), static_cast<off_t>(offset));
  });
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(transfer(number_of(handle_), POLLOUT, [&](int file) {
      return ::write(file, bytes.data(), bytes.size());
    }));
  }
}

// The owner goes last, since whoever gives a file away may lose the right to change it.
void File::copy_access_from(const std::string& path) const {
  const int file = number_of(handle_);
  struct stat old;
  if (::stat(path.c_str(), &old) != 0) return;

  const bool same_group = ::fchown(file, -1, old.st_gid) == 0;
  copy_acl(path, file);
  // Another group gets no more than everyone had.
  const mode_t mode = old.st_mode & (same_group ? 0777 : 0707 | (old.st_mode & S_IRWXO) << 3);
  checked(::fchmod(file, mode));
  const bool same_owner = ::fchown(file, old.st_uid, -1) == 0;
  // A program may run as its owner or group only if they are still the same.
  if (same_owner && same_group) ::fchmod(file, old.st_mode & 07777);
}

void File::sync() const { checked(::fsync(number_of(handle_))); }

void File::give_name(const std::string& path) const {
  const std::string from = name_in_proc(number_of(handle_));
  checked(::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW));
}

bool names_a_descriptor(const std::string& path) {
  struct statfs system;
  return ::statfs(folder_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

bool is_mount_point(const std::string& path) {
  struct statx status;
  return ::statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

void replace_file(const std::string& from, const std::string& to) {
  const std::string folder = folder_of(to);
  if (::rename(from.c_str(), to.c_str()) != 0) {
    fail(errno == EBUSY ? Kind::mount_point : Kind::cannot_write);
  }
  // Either file is whole, so a folder that cannot be synced is no failure.
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

void remove_file(const std::string& path) noexcept { ::unlink(path.c_str()); }

bool is_terminal(StandardStream stream) { return ::isatty(static_cast<int>(stream)) != 0; }

std::optional<std::size_t> terminal_columns(StandardStream stream) {
  winsize size{};
  if (::ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
    return std::nullopt;
  return size.ws_col;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const bool known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const unsigned cores = known ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  return std::clamp(cores, 1U, cores_by_quota());
}

std::size_t openable_files(std::size_t wanted) {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  std::size_t unused = 0;
  for (int number = 0; rlim_t(number) < limit.rlim_cur && unused < wanted; ++number) {
    if (::fcntl(number, F_GETFD) < 0) ++unused;
  }
  return unused;
}

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::vector<std::string> program_arguments(int count, char** arguments) {
  return {arguments + 1, arguments + count};
}

std::vector<std::string> expand_wildcards(const std::string& operand, const std::string& /*root*/) {
  return {operand};
}

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A closed standard stream must stay unusable, or the first file opened would take its number.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) >= 0) continue;
    ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void raise_open_file_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

void remove_drafts_on_interruption() {
  sigset_t awaited;
  ::sigemptyset(&awaited);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current;
    ::sigaction(signal, nullptr, &current);
    if (current.sa_handler != SIG_IGN) ::sigaddset(&awaited, signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  try {
    std::thread([awaited] {
      int signal = 0;
      ::sigwait(&awaited, &signal);
      OutputFile::abandon_all();
      ::pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
      std::raise(signal);
    }).detach();
  } catch (const std::system_error& error) {
    throw IoError("cannot start a thread: " + error.code().message());
  }
}

}  // namespace escpipe::io
