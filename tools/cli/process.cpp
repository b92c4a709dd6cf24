#include "tools/cli/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "engine/io/output_file.hpp"

namespace escpipe::cli {

void prepare_process() {
  // A closed pipe and a file size limit are better met as failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A closed standard stream must stay unusable, or the first file opened would take its number.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void remove_drafts_on_interruption() {
  sigset_t awaited;
  ::sigemptyset(&awaited);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current;
    ::sigaction(signal, nullptr, &current);
    if (current.sa_handler != SIG_IGN) ::sigaddset(&awaited, signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  std::thread([awaited] {
    int signal = 0;
    ::sigwait(&awaited, &signal);
    io::OutputFile::abandon_all();
    ::pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
    std::raise(signal);
  }).detach();
}

}  // namespace escpipe::cli
