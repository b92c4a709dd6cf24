// What the *_windows.cpp files share.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/system.hpp"

namespace escpipe::io {

/// Between our UTF-8 and Windows' UTF-16. What is invalid becomes U+FFFD.
std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);

/// Throws for `GetLastError`.
[[noreturn]] void fail(IoError::Kind kind);

HANDLE handle_of(StandardStream stream);
bool is_console(HANDLE handle);

/// A console deals in UTF-16, whatever its code page.
std::size_t read_console(HANDLE console, std::span<char> into);
void write_console(HANDLE console, std::string_view bytes);

}  // namespace escpipe::io
