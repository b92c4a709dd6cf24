#pragma once

#include <type_traits>

#include <boost/system/error_code.hpp>

#include <escpipe/filter.hpp>

namespace escpipe {

/// How an asynchronous operation reports that its filter failed:
/// `if (error == ErrorKind::malformed_escape)`. The filter's `error()` has the offset and cause.
ESCPIPE_EXPORT boost::system::error_code make_error_code(ErrorKind kind) noexcept;

/// The category of those codes.
ESCPIPE_EXPORT const boost::system::error_category& filter_category() noexcept;

}  // namespace escpipe

template <>
struct boost::system::is_error_code_enum<escpipe::ErrorKind> : std::true_type {};
