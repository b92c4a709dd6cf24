#include "tools/bindings/python/native/arrow.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace escpipe::python {
namespace {

/// The start of the interface's ArrowSchema, of which nothing else is needed.
struct ArrowSchema {
  const char* format;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

/// What an array of ours owns. Only views have the fourth buffer, which holds `data_size`.
struct Storage {
  io::Buffer validity;
  io::Buffer rows;
  io::Buffer data;
  std::int64_t data_size = 0;
  /// The rows that were rejected and are now null, in order.
  std::vector<std::int64_t> nulled;
  std::array<const void*, 4> buffers{};
};

template <class Item>
void append(io::Buffer& buffer, const Item& item) {
  std::memcpy(buffer.room(sizeof item).data(), &item, sizeof item);
  buffer.commit(sizeof item);
}

// A layout reads the rows of an input, and writes those of an output:
// https://arrow.apache.org/docs/format/Columnar.html#variable-size-binary-layout

template <class Offset>
struct Offsets {
  static constexpr std::int64_t buffer_count = 3;
  static constexpr std::size_t most_data = std::numeric_limits<Offset>::max();

  static std::string_view read(const ArrowArray& array, std::int64_t row) {
    const Offset* const offsets = static_cast<const Offset*>(array.buffers[1]) + array.offset + row;
    return {static_cast<const char*>(array.buffers[2]) + offsets[0],
            static_cast<std::size_t>(offsets[1] - offsets[0])};
  }

  static std::string_view with_later_rows(const ArrowArray& array, std::int64_t row) {
    const std::string_view last = read(array, array.length - 1);
    return {read(array, row).data(), last.data() + last.size()};
  }

  static void start(Storage& out, const ArrowArray& like) {
    out.data.room(with_later_rows(like, 0).size());
    out.rows.room((like.length + 1) * sizeof(Offset));
    append(out.rows, Offset{0});
  }

  static void write(Storage& out, std::string_view value) {
    out.data.append(value);
    append(out.rows, static_cast<Offset>(out.data.size()));
  }
};

struct Views {
  static constexpr std::int64_t buffer_count = 4;
  static constexpr std::size_t most_data = std::numeric_limits<std::int32_t>::max();

  /// A value of up to `longest_inline` bytes stands in place of the last three members.
  struct View {
    std::uint32_t size;
    std::array<char, 4> prefix;
    std::uint32_t buffer;
    std::uint32_t offset;
  };
  static constexpr std::size_t longest_inline = 12;

  static std::string_view read(const ArrowArray& array, std::int64_t row) {
    const View& view = static_cast<const View*>(array.buffers[1])[array.offset + row];
    if (view.size <= longest_inline) {
      return {reinterpret_cast<const char*>(&view) + sizeof view.size, view.size};
    }
    return {static_cast<const char*>(array.buffers[2 + view.buffer]) + view.offset, view.size};
  }

  /// They may lie anywhere.
  static std::string_view with_later_rows(const ArrowArray& array, std::int64_t row) {
    return read(array, row);
  }

  static void start(Storage& out, const ArrowArray& like) {
    out.rows.room(like.length * sizeof(View));
  }

  static void write(Storage& out, std::string_view value) {
    View view{.size = static_cast<std::uint32_t>(value.size())};
    if (value.size() <= longest_inline) {
      value.copy(reinterpret_cast<char*>(&view) + sizeof view.size, value.size());
    } else {
      value.copy(view.prefix.data(), view.prefix.size());
      view.offset = static_cast<std::uint32_t>(out.data.size());
      out.data.append(value);
    }
    append(out.rows, view);
  }
};

bool is_present(const ArrowArray& array, std::int64_t row) {
  const auto* const bits = static_cast<const std::uint8_t*>(array.buffers[0]);
  const std::uint64_t bit = array.offset + row;
  return !bits || (bits[bit / 8] >> bit % 8 & 1) != 0;
}

/// The bits of the rows, moved to start at the first.
void write_validity(const ArrowArray& array, Storage& out) {
  if (!array.buffers[0] && out.nulled.empty()) return;
  auto nulled = out.nulled.begin();
  for (std::int64_t first = 0; first < array.length; first += 8) {
    std::uint8_t bits = 0;
    for (std::int64_t row = first; row < std::min(first + 8, array.length); ++row) {
      const bool is_nulled = nulled != out.nulled.end() && *nulled == row;
      if (is_nulled) ++nulled;
      bits |= static_cast<std::uint8_t>(!is_nulled && is_present(array, row)) << (row - first);
    }
    append(out.validity, bits);
  }
}

enum class RowFate { same, changed, nulled };

/// A changed value is then in `filter.scratch`.
RowFate filter_row(ValueFilter& filter, std::string_view value, OnError on_error,
                   LongWork& work) try {
  filter.scratch.clear();
  return filter.append_if_changed(value, filter.scratch, work) ? RowFate::changed : RowFate::same;
} catch (const DataError&) {
  if (on_error == OnError::raise) throw;
  filter.scratch.clear();
  return on_error == OnError::keep ? RowFate::same : RowFate::nulled;
}

/// Null if no row changes. `row` follows the work, so that it tells where an error arose.
template <class Layout>
std::unique_ptr<Storage> filter_rows(ValueFilter& filter, const ArrowArray& array, OnError on_error,
                                     std::int64_t& row) {
  const auto value_at = [&](std::int64_t index) {
    return is_present(array, index) ? Layout::read(array, index) : std::string_view();
  };
  // One search through many short rows costs far less than one for each.
  constexpr std::size_t search_ahead = 1024;
  std::size_t before_trigger = 0;
  LongWork work;
  std::unique_ptr<Storage> out;
  for (row = 0; row < array.length; ++row) {
    const std::string_view value = value_at(row);
    work.advance(value.size() + 1);
    if (before_trigger < value.size()) {
      before_trigger = filter.triggers().find(
          Layout::with_later_rows(array, row).substr(0, value.size() + search_ahead));
    }
    const RowFate fate =
        before_trigger < value.size() ? filter_row(filter, value, on_error, work) : RowFate::same;
    const bool changes = fate != RowFate::same;
    // A null row may take up bytes.
    before_trigger = value.empty() ? 0 : before_trigger - std::min(before_trigger, value.size());
    if (changes && !out) {
      out = std::make_unique<Storage>();
      Layout::start(*out, array);
      for (std::int64_t before = 0; before < row; ++before) Layout::write(*out, value_at(before));
    }
    if (!out) continue;
    Layout::write(*out, changes ? filter.scratch.view() : value);
    if (fate == RowFate::nulled) out->nulled.push_back(row);
    if (out->data.size() > Layout::most_data) {
      throw UsageError("the result has over 2 GiB: slice the column, or cast it to a large type");
    }
  }
  if (out) write_validity(array, *out);
  return out;
}

constexpr const char* array_capsule = "arrow_array";

template <class Struct>
Struct& content_of(PyObject* capsule, const char* name) {
  void* const content = PyCapsule_GetPointer(capsule, name);
  if (!content) throw Raised();
  return *static_cast<Struct*>(content);
}

/// A consumer that moves the array out clears `release`.
void destroy_capsule(PyObject* capsule) {
  const std::unique_ptr<ArrowArray> array(
      static_cast<ArrowArray*>(PyCapsule_GetPointer(capsule, array_capsule)));
  if (array->release) array->release(array.get());
}

Object export_array(std::unique_ptr<Storage> storage, const ArrowArray& like,
                    std::int64_t buffer_count) {
  storage->data_size = std::ssize(storage->data);
  storage->buffers = {storage->validity.view().data(), storage->rows.view().data(),
                      storage->data.view().data(), &storage->data_size};
  // -1 says that they have not been counted.
  const std::int64_t null_count =
      like.null_count < 0 ? -1 : like.null_count + std::ssize(storage->nulled);
  auto array = std::make_unique<ArrowArray>(ArrowArray{.length = like.length,
                                                       .null_count = null_count,
                                                       .n_buffers = buffer_count,
                                                       .buffers = storage->buffers.data()});
  Object capsule = owned(PyCapsule_New(array.get(), array_capsule, destroy_capsule));
  array->private_data = storage.release();
  array.release()->release = [](ArrowArray* self) {
    delete static_cast<Storage*>(self->private_data);
    self->release = nullptr;
  };
  return capsule;
}

struct Format {
  std::string_view name;
  ValueType type;
  decltype(&filter_rows<Views>) filter;
  std::int64_t buffer_count;
};

template <class Layout>
constexpr Format format(std::string_view name, ValueType type) {
  return {name, type, filter_rows<Layout>, Layout::buffer_count};
}

constexpr std::array formats{
    format<Offsets<std::int32_t>>("u", ValueType::text),
    format<Offsets<std::int32_t>>("z", ValueType::bytes),
    format<Offsets<std::int64_t>>("U", ValueType::text),
    format<Offsets<std::int64_t>>("Z", ValueType::bytes),
    format<Views>("vu", ValueType::text),
    format<Views>("vz", ValueType::bytes),
};

}  // namespace

Object filter_array(FilterPool& filters, PyObject* schema, PyObject* array, Py_ssize_t first_row,
                    OnError on_error) {
  const std::string_view name = content_of<ArrowSchema>(schema, "arrow_schema").format;
  const auto* const format = std::ranges::find(formats, name, &Format::name);
  if (format == formats.end()) {
    raise(PyExc_TypeError, "%s", "expected a column of strings or binaries: cast it to one");
  }
  const auto& input = content_of<ArrowArray>(array, array_capsule);
  const FilterPool::Loan filter(filters, format->type);
  std::int64_t row = 0;
  try {
    std::unique_ptr<Storage> result = format->filter(*filter, input, on_error, row);
    return result ? export_array(std::move(result), input, format->buffer_count) : shared(Py_None);
  } catch (...) {
    translate_exception(first_row + row);
    throw Raised();
  }
}

}  // namespace escpipe::python
