// Paths by the hundred thousand. std::filesystem::path, which splits each into its parts, would
// take most of a job's start-up, so the usual ones stay strings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "engine/io/system.hpp"

namespace escpipe::jobs {

/// What follows the last separator.
std::string_view file_name_of(std::string_view path);

/// `below` in `folder`, which may be empty.
std::string joined_path(std::string_view folder, std::string_view below);

/// Gives all spellings of a path one name, whether or not the file exists. It looks each folder up
/// once, so that a file costs one look at most.
class Resolver {
 public:
  struct Resolved {
    /// Absolute, folded, and with no link in it.
    std::string name;
    std::optional<io::RegularFile> file;
  };

  Resolved operator()(const std::string& path);

 private:
  struct Folder {
    std::string name;
    bool exists = false;
  };

  const Folder& folder_at(const std::string& path);

  std::unordered_map<std::string, Folder> folders_;
};

}  // namespace escpipe::jobs
