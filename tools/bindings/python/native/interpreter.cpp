#include "tools/bindings/python/native/interpreter.hpp"

#include <chrono>
#include <new>
#include <string>
#include <thread>
#include <utility>

#include <escpipe/pipeline.hpp>

namespace escpipe::python {
namespace {

/// Taking the GIL back from a busy thread costs 5 ms, so it is done seldom.
constexpr std::size_t bytes_between_pauses = 32 << 20;

Object exception_class(const char* name) {
  return owned(PyObject_GetAttrString(owned(PyImport_ImportModule("escpipe._errors")).get(), name));
}

}  // namespace

void translate_exception(Py_ssize_t index) noexcept try {
  const std::string place = index < 0 ? "" : "value " + std::to_string(index) + ": ";
  try {
    throw;
  } catch (const DataError& fault) {
    const Object type = exception_class("DataError");
    const Object number = index < 0 ? shared(Py_None) : owned(PyLong_FromSsize_t(index));
    const Object error = owned(PyObject_CallFunction(
        type.get(), "snKO", (place + fault.what()).c_str(), Py_ssize_t(fault.error().stage),
        static_cast<unsigned long long>(fault.error().offset), number.get()));
    PyErr_SetObject(type.get(), error.get());
  } catch (const UsageError& mistake) {
    PyErr_Format(exception_class("UsageError").get(), "%s", mistake.what());
  } catch (const WrongType& mistake) {
    PyErr_Format(PyExc_TypeError, "%s%s", place.c_str(), mistake.what());
  }
} catch (const Raised&) {
  return;
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
} catch (const std::exception& error) {
  PyErr_Format(PyExc_RuntimeError, "%s", error.what());
}

WrongType::WrongType(std::string_view expected, PyObject* given)
    : std::logic_error([&] {
        const Object name =
            owned(PyObject_GetAttrString(reinterpret_cast<PyObject*>(Py_TYPE(given)), "__name__"));
        const Object encoded = owned(PyUnicode_AsUTF8String(name.get()));
        return "expected " + std::string(expected) + ", not " +
               std::string(view_of_bytes(encoded.get()));
      }()) {}

std::string_view view_of_bytes(PyObject* bytes) {
  char* data = nullptr;
  Py_ssize_t size = 0;
  if (PyBytes_AsStringAndSize(bytes, &data, &size) < 0) throw Raised();
  return {data, static_cast<std::size_t>(size)};
}

Object make_bytes(std::string_view bytes) {
  return owned(PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes)));
}

void LongWork::pause() {
  if (thread_) take_gil();
  if (PyErr_CheckSignals() < 0) throw Raised();
  thread_ = PyEval_SaveThread();
  next_pause_ = done_ + bytes_between_pauses;
}

void LongWork::take_gil() noexcept {
  try {
    PyEval_RestoreThread(std::exchange(thread_, nullptr));
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would drop our
    // references without the GIL. Later versions leave the thread waiting, as this does.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace escpipe::python
