// Python's stable ABI in C++'s terms: owned references, exceptions, and the GIL.
#pragma once

#include <Python.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace escpipe::python {

/// Python's error indicator is set.
struct Raised {};

/// Becomes a TypeError.
struct WrongType : std::logic_error {
  WrongType(std::string_view expected, PyObject* given);
};

struct DropReference {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Object = std::unique_ptr<PyObject, DropReference>;

/// Takes the result of a call that gives a new reference, or null when it fails.
inline Object owned(PyObject* result) {
  if (!result) throw Raised();
  return Object(result);
}

inline Object shared(PyObject* object) { return Object(Py_NewRef(object)); }

template <class... Arguments>
[[noreturn]] void raise(PyObject* type, const char* format, Arguments... arguments) {
  PyErr_Format(type, format, arguments...);
  throw Raised();
}

/// Sets the error indicator from the exception that is being handled. `index` is that of the value
/// at fault among many, or else negative.
void translate_exception(Py_ssize_t index = -1) noexcept;

std::string_view view_of_bytes(PyObject* bytes);
Object make_bytes(std::string_view bytes);

/// Once work proves long, lets other threads run beside it, and has it heed Ctrl-C. Nothing of
/// Python may be used between the first `advance` and the destructor.
class LongWork {
 public:
  LongWork() = default;
  LongWork(const LongWork&) = delete;
  LongWork& operator=(const LongWork&) = delete;
  ~LongWork() {
    if (thread_) take_gil();
  }

  /// Before that many more bytes are worked on. Throws what a signal handler raises.
  void advance(std::size_t bytes) {
    done_ += bytes;
    if (done_ >= next_pause_) pause();
  }

  /// Heeds signals and lets go of the GIL now.
  void pause();

 private:
  void take_gil() noexcept;

  std::size_t done_ = 0;
  std::size_t next_pause_ = 32 * 1024;
  PyThreadState* thread_ = nullptr;
};

}  // namespace escpipe::python
