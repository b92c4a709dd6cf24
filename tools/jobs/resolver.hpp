#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <unordered_map>

namespace escpipe::jobs {

/// Gives all spellings of a path one name, with its links followed, whether or not the file exists.
/// It looks each folder up once, so that a long list costs at most one look for each file.
class Resolver {
 public:
  struct Resolved {
    std::string name;
    bool exists = false;
  };

  Resolved operator()(const std::filesystem::path& path) {
    const std::filesystem::path file = path.filename();
    if (file.empty() || file == "." || file == "..") return look_up(path);

    const auto [known, is_new] = folders_.try_emplace(path.parent_path().string());
    Resolved& folder = known->second;
    if (is_new) {
      folder = look_up(path.parent_path() / ".");
      if (!folder.name.ends_with('/')) folder.name += '/';
    }
    std::error_code ignored;
    const auto status = folder.exists ? std::filesystem::symlink_status(path, ignored)
                                      : std::filesystem::file_status();
    if (std::filesystem::is_symlink(status)) return look_up(path);
    return {folder.name + file.string(), std::filesystem::exists(status)};
  }

 private:
  static Resolved look_up(const std::filesystem::path& path) {
    std::error_code error;
    const auto name = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    return {(error ? path : name).generic_string(), std::filesystem::exists(path, error)};
  }

  std::unordered_map<std::string, Resolved> folders_;
};

}  // namespace escpipe::jobs
