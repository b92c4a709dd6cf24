// escpipe._native. _native.pyi describes it.
#include "tools/bindings/python/native/arrow.hpp"
#include "tools/bindings/python/native/instance.hpp"
#include "tools/bindings/python/native/values.hpp"

#include <array>
#include <memory>

#include <escpipe/escpipe.hpp>

#include "tools/archive/http/charset_guess.hpp"

namespace escpipe::python {
namespace {

std::string pipeline_string(PyObject* pipeline) {
  if (!PyUnicode_Check(pipeline)) throw WrongType("a pipeline as a str", pipeline);
  std::string text(view_of_bytes(owned(PyUnicode_AsUTF8String(pipeline)).get()));
  if (text.find('\0') != std::string::npos) throw UsageError("the pipeline has a NUL in it");
  return text;
}

std::unique_ptr<FilterPool> make_filters(PyObject* arguments) {
  PyObject* pipeline = nullptr;
  unpack(arguments, "O", &pipeline);
  return std::make_unique<FilterPool>(pipeline_string(pipeline));
}

OnError error_policy(PyObject* name) {
  const auto is = [&](const char* word) {
    return PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, word) == 0;
  };
  if (is("raise")) return OnError::raise;
  if (is("keep")) return OnError::keep;
  if (is("null")) return OnError::null;
  throw UsageError(R"(on_error is "raise", "keep" or "null")");
}

Object batch(FilterPool& filters, PyObject* arguments) {
  PyObject* values = nullptr;
  PyObject* on_error = nullptr;
  unpack(arguments, "OO", &values, &on_error);
  return filter_each(filters, values, error_policy(on_error));
}

Object arrow(FilterPool& filters, PyObject* arguments) {
  PyObject* schema = nullptr;
  PyObject* array = nullptr;
  Py_ssize_t first_row = 0;
  PyObject* on_error = nullptr;
  unpack(arguments, "OOnO", &schema, &array, &first_row, &on_error);
  return filter_array(filters, schema, array, first_row, error_policy(on_error));
}

std::unique_ptr<Pipeline> make_stream(PyObject* arguments) {
  PyObject* pipeline = nullptr;
  int is_text = 0;
  unpack(arguments, "Op", &pipeline, &is_text);
  const Constraints known{.input_is_utf8 = is_text != 0, .output_must_be_utf8 = is_text != 0};
  return std::make_unique<Pipeline>(make_pipeline(pipeline_string(pipeline), known));
}

Object step(Pipeline& pipeline, PyObject* arguments) {
  constexpr std::size_t most_output = 256 * 1024;
  PyObject* data = nullptr;
  Py_ssize_t start = 0;
  int last = 0;
  unpack(arguments, "Snp", &data, &start, &last);
  const std::string_view in = view_of_bytes(data).substr(start);
  io::Buffer out;
  const Step step = [&] {
    LongWork work;
    work.advance(in.size());
    return pipeline.step(in, out.room(most_output), last != 0);
  }();
  out.commit(step.produced);
  // The output before a fault is given first. The next step meets the fault again.
  if (step.status == Status::error && out.empty()) {
    throw DataError(pipeline.error(), pipeline.describe(pipeline.error()));
  }
  const bool has_more = step.status == Status::need_output || step.status == Status::error;
  return owned(Py_BuildValue("OnO", make_bytes(out.view()).get(), start + step.consumed,
                             has_more ? Py_True : Py_False));
}

using Filters = Instance<FilterPool>;
using Stream = Instance<Pipeline>;

std::array<PyMethodDef, 4> filters_methods{{{"apply", Filters::method<filter_value>, METH_O},
                                            {"batch", Filters::method<batch>, METH_VARARGS},
                                            {"arrow", Filters::method<arrow>, METH_VARARGS}}};
std::array<PyMethodDef, 2> stream_methods{{{"step", Stream::method<step>, METH_VARARGS}}};
PyModuleDef definition{PyModuleDef_HEAD_INIT, "escpipe._native", nullptr, -1};

}  // namespace
}  // namespace escpipe::python

PyMODINIT_FUNC PyInit__native() try {
  using namespace escpipe::python;
#ifdef ESCPIPE_HAS_UCHARDET
  escpipe::archive::enable_charset_guessing();
#endif
  Object module = owned(PyModule_Create(&definition));
  Filters::add_class<make_filters>(module.get(), "escpipe._native.Filters", filters_methods.data());
  Stream::add_class<make_stream>(module.get(), "escpipe._native.Stream", stream_methods.data());
  return module.release();
} catch (...) {
  escpipe::python::translate_exception();
  return nullptr;
}
