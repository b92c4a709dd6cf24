#pragma once

#include <escpipe/pipeline.hpp>

namespace escpipe {

/// A pipeline that copies its input, for the direction of a connection that needs no filter.
ESCPIPE_EXPORT Pipeline unchanged();

}  // namespace escpipe
