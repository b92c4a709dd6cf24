// Makes system calls misbehave in the ways that $ESCPIPE_FAULTS lists.

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { bytes_before_fault = 100000 };

static atomic_size_t calls, bytes_read, bytes_written;

static int wanted(const char* fault) {
  const char* faults = getenv("ESCPIPE_FAULTS");
  return faults && strstr(faults, fault);
}

static int fail(int cause) {
  errno = cause;
  return -1;
}

static ssize_t transfer(long call, int file, const void* data, size_t size, off_t offset,
                        atomic_size_t* total) {
  if (wanted("short-transfers")) {
    const size_t most = 1 + calls++ * 7919 % 3001;
    if (most % 5 == 0) return fail(EINTR);
    if (size > most) size = most;
  }
  const ssize_t done = syscall(call, file, data, size, offset);
  if (done > 0) *total += done;
  return done;
}

ssize_t read(int file, void* data, size_t size) {
  if (wanted("bad-sector") && bytes_read > bytes_before_fault) return fail(EIO);
  return transfer(SYS_read, file, data, size, 0, &bytes_read);
}

ssize_t pread(int file, void* data, size_t size, off_t offset) {
  if (wanted("bad-sector") && offset > bytes_before_fault) return fail(EIO);
  if (wanted("shrinking-file") && offset > bytes_before_fault &&
      offset < 2 * (off_t)bytes_before_fault)
    return 0;
  return transfer(SYS_pread64, file, data, size, offset, &bytes_read);
}

ssize_t write(int file, const void* data, size_t size) {
  if (wanted("full-disk") && bytes_written > bytes_before_fault) return fail(ENOSPC);
  return transfer(SYS_write, file, data, size, 0, &bytes_written);
}

int fsync(int file) { return wanted("failed-sync") ? fail(EIO) : (int)syscall(SYS_fsync, file); }

int open(const char* path, int flags, ...) {
  const int nameless = (flags & O_TMPFILE) == O_TMPFILE;
  if (nameless && wanted("no-nameless-files")) return fail(EOPNOTSUPP);
  // The working directory stands in for the root.
  if (wanted("own-control-groups") && strstr(path, "/cgroup")) ++path;
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = nameless || (flags & O_CREAT) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
