// Filtering Python's own str and bytes.
#pragma once

#include "tools/bindings/python/native/value_filter.hpp"

namespace escpipe::python {

/// A plain str for any str, and bytes for bytes, a bytearray or a memoryview. That is `value`
/// itself if it has the type and does not change.
Object filter_value(FilterPool& filters, PyObject* value);

/// A list of the results for an iterable. None stays None.
Object filter_each(FilterPool& filters, PyObject* values, OnError on_error);

}  // namespace escpipe::python
