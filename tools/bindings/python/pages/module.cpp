// escpipe._pages. _pages.pyi describes it.
#include "tools/bindings/python/native/instance.hpp"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "tools/archive/extract/page_writer.hpp"
#include "tools/archive/http/charset_guess.hpp"

namespace escpipe::python {
namespace {

namespace dom = simdjson::dom;

Object make_str(std::string_view text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), nullptr));
}

/// Of the values that a page's line has.
Object make_value(dom::element value) {
  switch (value.type()) {
    case dom::element_type::STRING: return make_str(value.get_string().value_unsafe());
    case dom::element_type::INT64:
      return owned(PyLong_FromLongLong(value.get_int64().value_unsafe()));
    case dom::element_type::BOOL:
      return shared(value.get_bool().value_unsafe() ? Py_True : Py_False);
    case dom::element_type::ARRAY: {
      Object list = owned(PyList_New(0));
      for (const dom::element item : dom::array(value)) {
        if (PyList_Append(list.get(), make_value(item).get()) < 0) throw Raised();
      }
      return list;
    }
    case dom::element_type::OBJECT: {
      Object dict = owned(PyDict_New());
      for (const auto& [key, item] : dom::object(value)) {
        const Object name = make_str(key);
        if (PyDict_SetItem(dict.get(), name.get(), make_value(item).get()) < 0) throw Raised();
      }
      return dict;
    }
    default: return shared(Py_None);
  }
}

/// Writes the command's own line and parses it, so the two cannot differ. It needs no GIL.
class BodyReader {
 public:
  explicit BodyReader(const archive::PageRequest& request) : writer_(request) {}

  /// Valid until the next call. Throws `DataError`.
  dom::element read(const archive::PlainPage& page, std::string_view body) try {
    const std::string_view line = writer_.line_for(page, body, [] {});
    const records::Ledger ledger = writer_.take_ledger();
    // The reason is the last thing that was counted.
    if (line.empty()) throw DataError({}, "the body gives no page: " + ledger.tallies.back().name);
    longest_ = std::max({longest_, body.size(), line.size()});
    return parser_.parse(line.data(), line.size()).value();
  } catch (const records::RecordError& fault) {
    throw DataError({}, fault.what());
  }

  /// Whether it is cheap to keep: its buffers grow with the longest page.
  bool is_small() const { return longest_ <= 4 << 20; }

 private:
  archive::PageWriter writer_;
  dom::parser parser_;
  std::size_t longest_ = 0;
};

/// The GIL guards it.
struct BodyReaders {
  static constexpr std::size_t most_idle = 16;

  archive::PageRequest request;
  std::vector<std::unique_ptr<BodyReader>> idle;
};

std::unique_ptr<BodyReaders> make_readers(PyObject* fields) {
  archive::ExtractOptions options;
  for (Py_ssize_t index = 0; index < PyTuple_Size(fields); ++index) {
    PyObject* const field = PyTuple_GetItem(fields, index);
    if (!PyUnicode_Check(field)) throw WrongType("a field as a str", field);
    options.fields.emplace_back(view_of_bytes(owned(PyUnicode_AsUTF8String(field)).get()));
  }
  return std::make_unique<BodyReaders>(BodyReaders{{std::move(options), builtin_catalogue()}});
}

Object read_body(BodyReaders& readers, PyObject* arguments) {
  PyObject* data = nullptr;
  const char* url = nullptr;
  const char* content_type = nullptr;
  unpack(arguments, "Sss", &data, &url, &content_type);
  const std::string_view body = view_of_bytes(data);

  std::unique_ptr<BodyReader> reader;
  if (!readers.idle.empty()) {
    reader = std::move(readers.idle.back());
    readers.idle.pop_back();
  }
  const dom::element fields = [&] {
    LongWork work;
    work.pause();
    if (!reader) reader = std::make_unique<BodyReader>(readers.request);
    return reader->read({.url = url, .content_type = content_type}, body);
  }();
  Object result = make_value(fields);
  if (reader->is_small() && readers.idle.size() < BodyReaders::most_idle) {
    readers.idle.push_back(std::move(reader));
  }
  return result;
}

using Pages = Instance<BodyReaders>;

std::array<PyMethodDef, 2> pages_methods{{{"read", Pages::method<read_body>, METH_VARARGS}}};
PyModuleDef pages_definition{PyModuleDef_HEAD_INIT, "escpipe._pages", nullptr, -1};

}  // namespace
}  // namespace escpipe::python

PyMODINIT_FUNC PyInit__pages() try {
  using namespace escpipe::python;
  escpipe::archive::enable_charset_guessing();
  Object module = owned(PyModule_Create(&pages_definition));
  Pages::add_class<make_readers>(module.get(), "escpipe._pages.Pages", pages_methods.data());
  return module.release();
} catch (...) {
  escpipe::python::translate_exception();
  return nullptr;
}
