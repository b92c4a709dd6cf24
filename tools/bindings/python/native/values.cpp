#include "tools/bindings/python/native/values.hpp"

#include <algorithm>
#include <optional>

namespace escpipe::python {
namespace {

/// Characters of a str.
struct Range {
  Py_ssize_t begin = 0;
  Py_ssize_t end = 0;
};

/// Finds the parts of a str that may change. Python has to convert text to UTF-8 for us, which
/// costs far more than searching it where it lies.
class TriggerSearch {
 public:
  TriggerSearch(PyObject* text, std::string_view triggers)
      : text_(text), size_(PyUnicode_GetLength(text)), triggers_(triggers) {}

  Range whole() const { return {0, size_}; }
  bool finds_any() const { return first_in(whole()).has_value(); }

  /// The next lines that have triggers, with the lines between them where those are few. `from` is
  /// the start of a line.
  std::optional<Range> next_lines(Py_ssize_t from) const {
    std::optional<Py_ssize_t> trigger;
    for (Py_ssize_t at = from; !trigger; at += window) {
      if (at >= size_) return std::nullopt;
      trigger = first_in({at, at + window});
    }
    Range lines{std::max(from, find('\n', {from, *trigger}, backward) + 1), line_end(*trigger)};
    const Py_ssize_t limit = std::min(size_, lines.begin + long_piece);
    while (lines.end < limit && first_in({lines.end, lines.end + gap})) {
      lines.end = line_end(lines.end + gap);
    }
    return lines;
  }

 private:
  /// Bounds each search, so that a trigger that never occurs does not make the work quadratic.
  static constexpr Py_ssize_t window = 8192;
  /// Converting this many characters costs about as much as starting another piece.
  static constexpr Py_ssize_t gap = 256;
  /// Bounds the copies that converting a piece takes.
  static constexpr Py_ssize_t long_piece = 1 << 20;

  enum Direction { forward = 1, backward = -1 };

  /// -1 if it is not there.
  Py_ssize_t find(char character, Range range, Direction direction = forward) const {
    return PyUnicode_FindChar(text_, character, range.begin, range.end, direction);
  }

  std::optional<Py_ssize_t> first_in(Range range) const {
    std::optional<Py_ssize_t> first;
    for (const char trigger : triggers_) {
      if (const Py_ssize_t found = find(trigger, range); found >= 0) first = range.end = found;
    }
    return first;
  }

  Py_ssize_t line_end(Py_ssize_t from) const {
    const Py_ssize_t line_feed = find('\n', {from, size_});
    return line_feed < 0 ? size_ : line_feed + 1;
  }

  PyObject* text_;
  Py_ssize_t size_;
  std::string_view triggers_;
};

/// Nothing if the bytes do not change. The view lasts until the filter's next use.
std::optional<std::string_view> changed(ValueFilter& filter, PyObject* bytes) {
  const std::string_view value = view_of_bytes(bytes);
  LongWork work;
  work.advance(value.size());
  filter.scratch.clear();
  if (filter.triggers().find(value) == value.size() ||
      !filter.append_if_changed(value, filter.scratch, work)) {
    return std::nullopt;
  }
  return filter.scratch.view();
}

/// Null if the text does not change.
Object changed_text(ValueFilter& filter, PyObject* text) {
  const auto result = changed(filter, owned(PyUnicode_AsUTF8String(text)).get());
  if (!result) return nullptr;
  return owned(PyUnicode_DecodeUTF8(result->data(), std::ssize(*result), nullptr));
}

/// The same, converting only the lines that `search` finds.
Object changed_lines(ValueFilter& filter, PyObject* text, const TriggerSearch& search) {
  const auto part = [&](Range range) {
    return owned(PyUnicode_Substring(text, range.begin, range.end));
  };
  const Object pieces = owned(PyList_New(0));
  const auto add = [&](const Object& piece) {
    if (PyList_Append(pieces.get(), piece.get()) < 0) throw Raised();
  };
  Py_ssize_t copied = 0;
  for (auto lines = search.next_lines(0); lines; lines = search.next_lines(lines->end)) {
    if (PyErr_CheckSignals() < 0) throw Raised();
    const Object result = changed_text(filter, part(*lines).get());
    if (!result) continue;
    if (copied < lines->begin) add(part({copied, lines->begin}));
    add(result);
    copied = lines->end;
  }
  if (copied == 0) return nullptr;
  if (copied < search.whole().end) add(part({copied, search.whole().end}));
  return owned(PyUnicode_Join(owned(PyUnicode_FromString("")).get(), pieces.get()));
}

Object changed_parts(ValueFilter& filter, PyObject* text) {
  constexpr Py_ssize_t shortest_to_divide = 1024;
  if (!filter.few_triggers()) return changed_text(filter, text);
  const TriggerSearch search(text, *filter.few_triggers());
  if (!search.finds_any()) return nullptr;
  if (search.whole().end < shortest_to_divide || !filter.traits().resets_at_line_feed) {
    return changed_text(filter, text);
  }
  try {
    return changed_lines(filter, text, search);
  } catch (const DataError&) {
    // Its offset is one in some lines. This fails again, with the offset in the whole text.
    return changed_text(filter, text);
  }
}

Object filter_by_policy(FilterPool& filters, PyObject* value, OnError on_error) {
  if (on_error == OnError::raise) return filter_value(filters, value);
  PyObject* const substitute = on_error == OnError::keep ? value : Py_None;
  try {
    return filter_value(filters, value);
  } catch (const DataError&) {
    return shared(substitute);
  } catch (const Raised&) {
    // A lone surrogate is a fault of the value too.
    if (!PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) throw;
    PyErr_Clear();
    return shared(substitute);
  }
}

}  // namespace

Object filter_value(FilterPool& filters, PyObject* value) {
  if (PyUnicode_CheckExact(value) || PyUnicode_Check(value)) {
    Object result = changed_parts(*FilterPool::Loan(filters, ValueType::text), value);
    return result ? std::move(result) : owned(PyUnicode_FromObject(value));
  }
  if (!PyBytes_Check(value) && !PyByteArray_Check(value) && !PyMemoryView_Check(value)) {
    throw WrongType("str or bytes", value);
  }
  // A copy of what is mutable, since other threads may run meanwhile.
  Object bytes = owned(PyBytes_FromObject(value));
  const FilterPool::Loan filter(filters, ValueType::bytes);
  const auto result = changed(*filter, bytes.get());
  return result ? make_bytes(*result) : std::move(bytes);
}

Object filter_each(FilterPool& filters, PyObject* values, OnError on_error) {
  constexpr Py_ssize_t values_between_pauses = 1 << 15;
  if (PyUnicode_Check(values) || PyBytes_Check(values)) {
    raise(PyExc_TypeError, "%s", "batch takes many values; use apply for one");
  }
  Object list = owned(PySequence_List(values));
  const Py_ssize_t count = PyList_Size(list.get());
  for (Py_ssize_t index = 0; index < count; ++index) try {
      if ((index + 1) % values_between_pauses == 0) LongWork().pause();
      PyObject* const value = PyList_GetItem(list.get(), index);
      if (value == Py_None) continue;
      PyList_SetItem(list.get(), index, filter_by_policy(filters, value, on_error).release());
    } catch (...) {
      translate_exception(index);
      throw Raised();
    }
  return list;
}

}  // namespace escpipe::python
