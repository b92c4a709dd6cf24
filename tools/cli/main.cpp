#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>

#include <escpipe/jobs.hpp>

#include "engine/io/file.hpp"
#include "engine/io/output_file.hpp"
#include "engine/io/system.hpp"
#include "tools/archive/http/charset_guess.hpp"
#include "tools/cli/advice.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"
#include "tools/cli/job_command.hpp"
#include "tools/cli/serve.hpp"

namespace escpipe::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, wrong_usage = 2 };

ExitStatus print(const std::string& text) {
  try {
    io::FileSink(io::StandardStream::output).write(text);
  } catch (const IoError& error) {
    if (error.kind() != IoError::Kind::closed_pipe) throw;
  }
  return done;
}

ExitStatus run(const Invocation& invocation, Console& console) {
  if (invocation.help) return print(help_text(invocation.command, builtin_catalogue()));
  if (invocation.version) return print(version_text());
  switch (invocation.command) {
    case Command::list: return print(list_text(builtin_catalogue()));
    case Command::serve: serve(invocation); return done;
    default: return run_job(invocation, console) ? done : failed;
  }
}

ExitStatus run_and_explain(int count, char** arguments) {
  Console console;
  try {
    return run(parse_command_line(io::program_arguments(count, arguments)), console);
  } catch (const jobs::Refusal& refusal) {
    console.say(wording_of(refusal));
    return wrong_usage;
  } catch (const UsageError& error) {
    console.say(error.what());
    return wrong_usage;
  } catch (const jobs::Failure& failure) {
    console.say(wording_of(failure.notice()));
  } catch (const std::bad_alloc&) {
    console.say("out of memory");
  } catch (const std::exception& error) {
    console.say(error.what());
  }
  return failed;
}

/// Ends with status 1 if a failed allocation has no handler, on whatever thread: not even a message
/// could be put together, or it was where no exception may pass. Anything else is a bug, and
/// aborts.
void fail_when_out_of_memory() {
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
    } catch (const std::bad_alloc&) {
      std::fputs("escpipe: out of memory\n", stderr);
      io::OutputFile::abandon_all();
      std::_Exit(failed);
    } catch (...) {
      usual();
    }
    usual();
  });
}

}  // namespace
}  // namespace escpipe::cli

int main(int count, char** arguments) {
  escpipe::cli::fail_when_out_of_memory();
  escpipe::io::prepare_process();
  escpipe::archive::enable_charset_guessing();
  return escpipe::cli::run_and_explain(count, arguments);
}
