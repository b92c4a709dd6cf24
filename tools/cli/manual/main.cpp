// Run by the build: escpipe_manual MAN_FILE BASH_FILE ZSH_FILE FISH_FILE

#include <array>
#include <cstdio>
#include <exception>
#include <filesystem>

#include <escpipe/escpipe.hpp>

#include "engine/io/output_file.hpp"
#include "tools/cli/manual/pages.hpp"

int main(int count, char** paths) try {
  using namespace escpipe;
  const std::array pages = {cli::manual_page, cli::bash_completion, cli::zsh_completion,
                            cli::fish_completion};
  if (count != 1 + pages.size()) throw UsageError("expected the paths of four files to write");
  for (const auto page : pages) {
    const std::filesystem::path path = *++paths;
    std::filesystem::create_directories(path.parent_path());
    io::OutputFile file(path);
    file.write(page(builtin_catalogue()));
    file.commit();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "escpipe_manual: %s\n", error.what());
  return 1;
}
