// Filtering a column through https://arrow.apache.org/docs/format/CDataInterface.html
#pragma once

#include "tools/bindings/python/native/value_filter.hpp"

namespace escpipe::python {

/// Takes the two capsules that `__arrow_c_array__` gives. Returns that of an array with the same
/// schema, or None if no row changes. Errors count the rows from `first_row`.
Object filter_array(FilterPool& filters, PyObject* schema, PyObject* array, Py_ssize_t first_row,
                    OnError on_error);

}  // namespace escpipe::python
