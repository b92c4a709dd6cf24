#include "tools/cli/warc_job.hpp"

namespace escpipe::cli {

Job make_warc_job(const Settings&, const PipelineFactory&) {
  throw UsageError("this format is not implemented");
}

}  // namespace escpipe::cli
