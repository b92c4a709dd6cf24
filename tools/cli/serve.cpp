#include "tools/cli/serve.hpp"

#include <escpipe/pipeline.hpp>

namespace escpipe::cli {

void serve(const Settings&) { throw UsageError("serve is not implemented"); }

}  // namespace escpipe::cli
