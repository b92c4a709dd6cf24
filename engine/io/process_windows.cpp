// The console, the command line and the rest of the process.
#include "engine/io/windows.hpp"

#include <shellapi.h>
#include <shlwapi.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include "engine/core/utf8.hpp"
#include "engine/io/output_file.hpp"

namespace escpipe::io {
namespace {

namespace fs = std::filesystem;

/// How much of `bytes` is left when a character that its end cuts is taken off.
std::size_t whole_characters(std::string_view bytes) {
  const std::size_t longest_cut = std::min(bytes.size(), Character::max_length - 1);
  for (std::size_t start = bytes.size() - longest_cut; start < bytes.size(); ++start) {
    if (read_utf8(bytes.substr(start), false).kind == Character::incomplete) return start;
  }
  return bytes.size();
}

/// The names in `folder` that match, in order. Those with a leading dot are hidden, as in a shell.
std::vector<fs::path> names_matching(const fs::path& folder, const std::wstring& pattern) {
  std::vector<fs::path> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::wstring name = entry.path().filename();
    if (name.starts_with('.') && !pattern.starts_with('.')) continue;
    // FindFirstFile would match short names too, by which *.log finds a.log1.
    if (::PathMatchSpecExW(name.c_str(), pattern.c_str(), PMSF_NORMAL) == S_OK) {
      names.emplace_back(name);
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

HANDLE handle_of(StandardStream stream) {
  constexpr std::array numbers{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  return ::GetStdHandle(numbers[static_cast<std::size_t>(stream)]);
}

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return ::GetFileType(handle) == FILE_TYPE_CHAR && ::GetConsoleMode(handle, &mode);
}

std::size_t read_console(HANDLE console, std::span<char> into) {
  constexpr wchar_t end_of_input = L'Z' - L'@';
  static std::string unread;
  if (unread.empty()) {
    std::wstring line(32 * 1024, L'\0');
    DWORD size = 0;
    if (!::ReadConsoleW(console, line.data(), line.size(), &size, nullptr)) {
      fail(IoError::Kind::cannot_read);
    }
    if (line.front() != end_of_input) unread = narrowed({line.data(), size});
  }
  const std::size_t size = unread.copy(into.data(), into.size());
  unread.erase(0, size);
  return size;
}

void write_console(HANDLE console, std::string_view bytes) {
  static std::mutex mutex;
  static std::map<HANDLE, std::string> cut_characters;
  const std::lock_guard lock(mutex);
  std::string& held = cut_characters[console].append(bytes);
  const std::size_t whole = whole_characters(held);
  const std::wstring text = widened({held.data(), whole});
  held.erase(0, whole);
  DWORD size = 0;
  for (std::wstring_view rest = text; !rest.empty(); rest.remove_prefix(size)) {
    if (!::WriteConsoleW(console, rest.data(), rest.size(), &size, nullptr)) {
      fail(IoError::Kind::cannot_write);
    }
  }
}

bool is_terminal(StandardStream stream) { return is_console(handle_of(stream)); }

std::optional<std::size_t> terminal_columns(StandardStream stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!::GetConsoleScreenBufferInfo(handle_of(stream), &screen)) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

unsigned usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all);
  return allowed != 0 ? std::popcount(allowed) : std::max(std::thread::hardware_concurrency(), 1U);
}

void print_error(std::string_view text) try {
  File(StandardStream::error).write(text);
} catch (const IoError&) {  // NOLINT(bugprone-empty-catch)
}

// Those that `main` gets are in the legacy code page.
std::vector<std::string> program_arguments(int /*count*/, char** /*arguments*/) {
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&::LocalFree)> wide(
      ::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree);
  if (!wide) throw std::bad_alloc();
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrowed(wide.get()[index]));
  return arguments;
}

std::vector<std::string> expand_wildcards(const std::string& operand, const std::string& root) {
  if (operand.find_first_of("*?") == std::string::npos) return {operand};
  const fs::path pattern(operand);
  std::vector<fs::path> matches{pattern.root_path()};
  for (const fs::path& part : pattern.relative_path()) {
    const bool is_wild = part.native().find_first_of(L"*?") != std::wstring::npos;
    for (const fs::path& start : std::exchange(matches, {})) {
      const std::vector names = is_wild ? names_matching(root / start, part) : std::vector{part};
      for (const fs::path& name : names) matches.push_back(start / name);
    }
  }
  std::vector<std::string> paths;
  for (const fs::path& match : matches) {
    if (std::error_code ignored; fs::exists(root / match, ignored)) paths.push_back(match.string());
  }
  // As in a shell, a pattern that matches nothing stays, and is reported as missing.
  return paths.empty() ? std::vector{operand} : paths;
}

void prepare_process() {
  // For the colours of a diff.
  const HANDLE output = handle_of(StandardStream::output);
  if (DWORD mode = 0; ::GetConsoleMode(output, &mode)) {
    ::SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

void raise_open_file_limit() {}

void remove_drafts_on_interruption() {
  const auto handler = [](DWORD /*event*/) -> BOOL {
    OutputFile::abandon_all();
    return FALSE;  // On to the next handler, which ends the process.
  };
  ::SetConsoleCtrlHandler(handler, TRUE);
}

}  // namespace escpipe::io
