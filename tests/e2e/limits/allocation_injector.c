// Numbers the allocations and thread starts that follow the opening of a file called "in". Those
// from $FAIL_FROM to $FAIL_TO fail, and the first of them creates the file "failed".

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's own allocator.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static atomic_bool counting;
static atomic_long calls;

static long setting(const char* name) { return strtol(getenv(name), NULL, 10); }

static int fails(void) {
  if (!counting) return 0;
  const long call = calls++;
  if (call < setting("FAIL_FROM") || call > setting("FAIL_TO")) return 0;
  if (call == setting("FAIL_FROM")) close(creat("failed", 0600));
  errno = ENOMEM;
  return 1;
}

void* malloc(size_t size) { return fails() ? NULL : __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return fails() ? NULL : __libc_calloc(count, size); }
void* realloc(void* old, size_t size) { return fails() ? NULL : __libc_realloc(old, size); }
void* aligned_alloc(size_t alignment, size_t size) {
  return fails() ? NULL : __libc_memalign(alignment, size);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) {
  __typeof__(&pthread_create) real = dlsym(RTLD_NEXT, "pthread_create");
  return fails() ? EAGAIN : real(thread, attributes, start, argument);
}

int open(const char* path, int flags, ...) {
  if (strcmp(path, "in") == 0) counting = 1;
  va_list rest;
  va_start(rest, flags);
  const mode_t mode =
      (flags & O_TMPFILE) == O_TMPFILE || (flags & O_CREAT) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
