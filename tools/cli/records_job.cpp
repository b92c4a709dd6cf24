#include "tools/cli/records_job.hpp"

namespace escpipe::cli {

Job make_records_job(const Settings&, const PipelineFactory&) {
  throw UsageError("this format is not implemented");
}

}  // namespace escpipe::cli
