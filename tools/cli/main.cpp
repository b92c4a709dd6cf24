#include <unistd.h>

#include <exception>
#include <string>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "engine/io/file.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/filter_command.hpp"
#include "tools/cli/help.hpp"
#include "tools/cli/process.hpp"
#include "tools/cli/serve.hpp"

namespace escpipe::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, wrong_usage = 2 };

void print(const std::string& text) { io::FileSink(STDOUT_FILENO, "standard output").write(text); }

ExitStatus run(const Settings& settings, Console& console) {
  switch (settings.action) {
    case Action::filter: return run_filter(settings, console) ? done : failed;
    case Action::serve: serve(settings); break;
    case Action::list: print(list_text(builtin_catalogue())); break;
    case Action::help: print(help_text(builtin_catalogue())); break;
    case Action::version: print(version_text()); break;
  }
  return done;
}

}  // namespace
}  // namespace escpipe::cli

int main(int count, char** arguments) {
  using namespace escpipe;
  cli::prepare_process();
  cli::Console console;
  try {
    return cli::run(cli::parse_command_line({arguments + 1, arguments + count}), console);
  } catch (const UsageError& error) {
    console.say(error.what());
    return cli::wrong_usage;
  } catch (const io::WriteError& error) {
    if (error.closed_pipe()) return cli::done;
    console.say(error.what());
  } catch (const std::exception& error) {
    console.say(error.what());
  }
  return cli::failed;
}
