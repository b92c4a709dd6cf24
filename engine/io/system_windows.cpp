// Files. The rest of system.hpp is in process_windows.cpp.
#include "engine/io/windows.hpp"

#include <aclapi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

namespace escpipe::io {
namespace {

using Kind = IoError::Kind;

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t longest_transfer = 1 << 30;

HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

/// -1 if it fails. Without the flag, a directory cannot be opened.
std::intptr_t open(const std::string& path, DWORD rights, DWORD sharing, DWORD creation,
                   DWORD flags = FILE_FLAG_BACKUP_SEMANTICS) {
  const std::wstring name = widened(path);
  return reinterpret_cast<std::intptr_t>(
      ::CreateFileW(name.c_str(), rights, sharing, nullptr, creation, flags, nullptr));
}

std::intptr_t opened(std::intptr_t handle, Kind kind) {
  if (handle == -1) fail(kind);
  return handle;
}

void check_output(BOOL succeeded) {
  if (!succeeded) fail(Kind::cannot_write);
}

std::optional<RegularFile> regular_behind(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION file;
  if (::GetFileType(handle) != FILE_TYPE_DISK || !::GetFileInformationByHandle(handle, &file) ||
      (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return std::nullopt;
  }
  const auto joined = [](std::uint64_t high, DWORD low) { return high << 32 | low; };
  RegularFile regular{file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow),
                      joined(file.nFileSizeHigh, file.nFileSizeLow)};
  // On ReFS, only all 128 bits of an ID are unique. FAT has no such IDs.
  FILE_ID_INFO id;
  if (::GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id)) {
    regular.device = id.VolumeSerialNumber;
    std::memcpy(&regular.inode, &id.FileId.Identifier[0], 8);
    std::memcpy(&regular.inode_high, &id.FileId.Identifier[8], 8);
  }
  return regular;
}

/// Who may use a file.
class Dacl {
 public:
  /// `get` is GetSecurityInfo or GetNamedSecurityInfo.
  template <class Get, class Object>
  Dacl(Get get, Object file) {
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (get(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &acl_, nullptr,
            &descriptor) != ERROR_SUCCESS) {
      return;
    }
    descriptor_.reset(descriptor);
    DWORD revision = 0;
    ::GetSecurityDescriptorControl(descriptor, &control_, &revision);
  }

  /// False if the file system has no ACLs.
  bool exists() const { return descriptor_ != nullptr; }
  /// Whether it takes nothing from its folder.
  bool is_protected() const { return (control_ & SE_DACL_PROTECTED) != 0; }

  bool has_entries_of(const Dacl& other) const { return bytes() == other.bytes(); }

  /// Unless it is protected, what it inherits is taken from the folder anew.
  void give_to(HANDLE file) const {
    const SECURITY_INFORMATION inheritance = is_protected() ? PROTECTED_DACL_SECURITY_INFORMATION
                                                            : UNPROTECTED_DACL_SECURITY_INFORMATION;
    const DWORD error =
        ::SetSecurityInfo(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, nullptr,
                          nullptr, acl_, nullptr);
    ::SetLastError(error);
    check_output(error == ERROR_SUCCESS);
  }

  void give_verbatim_to(HANDLE file) const {
    check_output(::SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, descriptor_.get()));
  }

 private:
  struct Free {
    void operator()(void* memory) const { ::LocalFree(memory); }
  };

  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(acl_), acl_ ? acl_->AclSize : std::size_t{0}};
  }

  std::unique_ptr<void, Free> descriptor_;
  /// Inside the descriptor. Null lets everyone in.
  PACL acl_ = nullptr;
  SECURITY_DESCRIPTOR_CONTROL control_ = 0;
};

std::size_t read_from(HANDLE handle, std::span<char> into, OVERLAPPED* place) {
  DWORD size = 0;
  while (::ReadFile(handle, into.data(), std::min(into.size(), longest_transfer), &size, place)) {
    // A pipe that is still open passes on a write of no bytes, which is not its end.
    if (size > 0 || !::PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr)) return size;
  }
  const DWORD error = ::GetLastError();
  if (error != ERROR_BROKEN_PIPE && error != ERROR_HANDLE_EOF) fail(Kind::cannot_read);
  return 0;
}

bool delete_on_close(HANDLE handle, bool enabled) {
  FILE_DISPOSITION_INFO disposition{enabled};
  return ::SetFileInformationByHandle(handle, FileDispositionInfo, &disposition,
                                      sizeof disposition);
}

}  // namespace

std::wstring widened(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(
      ::MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string narrowed(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), bytes.data(),
                                     bytes.size(), nullptr, nullptr));
  return bytes;
}

void fail(Kind kind) {
  const DWORD code = ::GetLastError();
  std::wstring text(512, L'\0');
  text.resize(::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, code, 0, text.data(), text.size(), nullptr));
  text.erase(text.find_last_not_of(L". \r\n") + 1);
  const bool closed = code == ERROR_BROKEN_PIPE || code == ERROR_NO_DATA;
  throw IoError(closed ? Kind::closed_pipe : kind,
                text.empty() ? fmt::format("error {}", code) : narrowed(text));
}

std::optional<RegularFile> RegularFile::at(const std::string& path) {
  // To open a named pipe would use up its connection.
  if (names_a_descriptor(path)) return std::nullopt;
  const std::intptr_t handle = open(path, 0, share_all, OPEN_EXISTING);
  if (handle == -1) return std::nullopt;
  const std::optional<RegularFile> file = regular_behind(as_handle(handle));
  ::CloseHandle(as_handle(handle));
  return file;
}

std::optional<RegularFile> RegularFile::behind(StandardStream stream) {
  return regular_behind(handle_of(stream));
}

PathStatus PathStatus::of(const std::string& path) {
  const DWORD attributes = ::GetFileAttributesW(widened(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return {};
  // OneDrive's files are reparse points too, but stand for no other name.
  WIN32_FIND_DATAW entry{};
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
    ::FindClose(::FindFirstFileW(widened(path).c_str(), &entry));
  }
  if (IsReparseTagNameSurrogate(entry.dwReserved0)) return {Kind::link};
  if (const auto file = RegularFile::at(path)) return {Kind::regular, *file};
  return {Kind::other};
}

std::string folded_path(std::string path) {
  std::wstring wide = widened(path);
  ::LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide.data(), wide.size(), wide.data(),
                  wide.size(), nullptr, nullptr, 0);
  return narrowed(wide);
}

File::File(StandardStream stream) : handle_(reinterpret_cast<std::intptr_t>(handle_of(stream))) {}

File::~File() {
  if (owned_) ::CloseHandle(as_handle(handle_));
}

// Shared for writing, since a server keeps its log open.
File File::open_to_read(const std::string& path) {
  std::error_code ignored;
  if (!names_a_descriptor(path) && std::filesystem::is_directory(path, ignored)) {
    throw IoError(Kind::cannot_read, "Is a directory");
  }
  return File(opened(open(path, GENERIC_READ, share_all, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN),
                     Kind::cannot_read));
}

File File::open_to_append(const std::string& path) {
  const DWORD rights = RegularFile::at(path) ? FILE_APPEND_DATA : GENERIC_WRITE;
  return File(opened(open(path, rights, share_all, OPEN_EXISTING, 0), Kind::cannot_write));
}

// While it is open, nobody else can read it, whatever its ACL.
File File::create(const std::string& path, Access /*access*/) {
  const DWORD rights = GENERIC_WRITE | DELETE | WRITE_DAC;
  std::intptr_t handle = open(path, rights, FILE_SHARE_DELETE, CREATE_NEW, 0);
  // A network share often grants all but the last. `copy_access_from` then fails if it must.
  if (handle == -1) handle = open(path, rights & ~WRITE_DAC, FILE_SHARE_DELETE, CREATE_NEW, 0);
  return File(opened(handle, Kind::cannot_write));
}

// Every file has a name here, but one that is marked for deletion vanishes with the process.
std::optional<File> File::create_nameless(const std::string& folder, Access access) try {
  static std::atomic<unsigned> count = 0;
  File file = create(
      fmt::format("{}/.escpipe-{}-{}.partial", folder, ::GetCurrentProcessId(), ++count), access);
  check_output(delete_on_close(as_handle(file.handle_), true));
  return file;
} catch (const IoError&) {
  return std::nullopt;
}

std::optional<RegularFile> File::regular() const { return regular_behind(as_handle(handle_)); }

bool File::ready() const {
  if (::GetFileType(as_handle(handle_)) == FILE_TYPE_DISK) return true;
  DWORD waiting = 0;
  if (::PeekNamedPipe(as_handle(handle_), nullptr, 0, nullptr, &waiting, nullptr))
    return waiting > 0;
  return ::GetLastError() == ERROR_BROKEN_PIPE;
}

std::size_t File::read(std::span<char> into) const {
  const HANDLE handle = as_handle(handle_);
  return is_console(handle) ? read_console(handle, into) : read_from(handle, into, nullptr);
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return read_from(as_handle(handle_), into, &place);
}

void File::write(std::string_view bytes) const {
  const HANDLE handle = as_handle(handle_);
  if (is_console(handle)) return write_console(handle, bytes);
  for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    check_output(::WriteFile(handle, bytes.data(), std::min(bytes.size(), longest_transfer), &size,
                             nullptr));
  }
}

void File::copy_access_from(const std::string& path) const {
  if (!RegularFile::at(path)) return;
  std::wstring name = widened(path);
  const HANDLE handle = as_handle(handle_);
  const Dacl old(::GetNamedSecurityInfoW, name.data());
  const Dacl own(::GetSecurityInfo, handle);
  if (!old.exists() || (own.has_entries_of(old) && own.is_protected() == old.is_protected())) {
    return;
  }
  old.give_to(handle);
  // The folder must let in nobody new: a file that was moved here has not inherited its entries,
  // and Wine adds them even to a protected list.
  if (!Dacl(::GetSecurityInfo, handle).has_entries_of(old)) old.give_verbatim_to(handle);
}

void File::sync() const { check_output(::FlushFileBuffers(as_handle(handle_))); }

void File::give_name(const std::string& path) const {
  const std::wstring name = std::filesystem::absolute(path).native();
  const std::size_t name_size = name.size() * sizeof(wchar_t);
  std::vector<char> bytes(sizeof(FILE_RENAME_INFO) + name_size);
  auto* const request = reinterpret_cast<FILE_RENAME_INFO*>(bytes.data());
  request->FileNameLength = name_size;
  std::memcpy(bytes.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(), name_size);
  check_output(delete_on_close(as_handle(handle_), false));
  check_output(
      ::SetFileInformationByHandle(as_handle(handle_), FileRenameInfo, request, bytes.size()));
}

// Such as \\.\pipe\name. Windows expands NUL and CON to that form too.
bool names_a_descriptor(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).native().starts_with(LR"(\\.\)");
}

bool is_mount_point(const std::string& /*path*/) { return false; }

void replace_file(const std::string& from, const std::string& to) {
  check_output(::MoveFileExW(widened(from).c_str(), widened(to).c_str(),
                             MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

void remove_file(const std::string& path) noexcept {
  std::array<wchar_t, 32 * 1024> name;
  if (::MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, name.data(), name.size()) > 0) {
    ::DeleteFileW(name.data());
  }
}

std::size_t openable_files(std::size_t wanted) { return wanted; }

}  // namespace escpipe::io
