// Signals and standard streams.
#pragma once

namespace escpipe::cli {

/// To be called first of all.
void prepare_process();

/// Has Ctrl-C, SIGTERM and SIGHUP remove unfinished output files before they end the process.
/// To be called before any other thread starts.
void remove_drafts_on_interruption();

}  // namespace escpipe::cli
