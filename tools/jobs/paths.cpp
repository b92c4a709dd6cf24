#include "tools/jobs/paths.hpp"

#include <filesystem>

namespace escpipe::jobs {
namespace {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(misc-redundant-expression): the two differ on Windows.
bool is_separator(char c) { return c == '/' || c == fs::path::preferred_separator; }

std::string real_name(const std::string& path) {
  std::error_code error;
  const fs::path name = fs::weakly_canonical(fs::absolute(path, error), error);
  return io::folded_path(error ? path : name.generic_string());
}

}  // namespace

std::string_view file_name_of(std::string_view path) {
  std::size_t start = path.size();
  while (start > 0 && !is_separator(path[start - 1])) --start;
  return path.substr(start);
}

std::string joined_path(std::string_view folder, std::string_view below) {
  const bool parted = folder.empty() || is_separator(folder.back());
  return std::string(folder).append(parted ? "" : "/").append(below);
}

Resolver::Resolved Resolver::operator()(const std::string& path) {
  using enum io::PathStatus::Kind;
  const std::string_view name = file_name_of(path);
  if (name.empty() || name == "." || name == "..") return {real_name(path)};

  const Folder& folder = folder_at(path.substr(0, path.size() - name.size()));
  const io::PathStatus status = folder.exists ? io::PathStatus::of(path) : io::PathStatus{};
  if (status.kind == link) return {real_name(path), io::RegularFile::at(path)};
  return {joined_path(folder.name, io::folded_path(std::string(name))),
          status.kind == regular ? std::optional(status.file) : std::nullopt};
}

const Resolver::Folder& Resolver::folder_at(const std::string& path) {
  const auto [known, is_new] = folders_.try_emplace(path);
  if (is_new) {
    std::error_code ignored;
    const std::string name = real_name(path + ".");
    known->second = {name, fs::exists(name, ignored)};
  }
  return known->second;
}

}  // namespace escpipe::jobs
