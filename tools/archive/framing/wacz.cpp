#include "tools/archive/framing/wacz.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "engine/core/wording.hpp"
#include "engine/io/members/decompressed_source.hpp"
#include "tools/archive/framing/file_kind.hpp"
#include "tools/archive/framing/zip_file.hpp"

namespace escpipe::archive {
namespace {

/// A ZIP file can be made to hold itself.
constexpr std::size_t max_wacz_depth = 4;

/// When macOS zips a folder, it adds one for each file, with the same suffix.
bool is_resource_fork(std::string_view name) {
  return name.substr(name.rfind('/') + 1).starts_with("._");
}

class WaczWalk {
 public:
  explicit WaczWalk(const WaczVisitor& visit) : visit_(visit) {}

  void walk(const io::RandomAccess& wacz, std::size_t depth) {
    if (depth > max_wacz_depth) {
      throw IoError(fmt::format("WACZ files are nested over {} deep", max_wacz_depth));
    }
    const std::string outer = member_;
    ZipFile zip(wacz);
    bool has_archive = false;
    for (std::uint64_t index = 0; index < zip.member_count(); ++index) {
      const std::string name = zip.member_name(index);
      if (is_resource_fork(name) || !(is_wacz(name) || kind_by_name(name).syntax)) continue;
      has_archive = true;
      member_ = outer.empty() ? name : fmt::format("{}#{}", outer, name);
      ZipMember member(zip, index);
      is_wacz(name) ? walk(member.random_access(), depth + 1) : read_archive(member);
    }
    if (!has_archive) throw IoError("this ZIP file holds no archive, so it is no WACZ");
  }

  /// The one that was opened last, or none.
  const std::string& member() const { return member_; }

 private:
  void read_archive(ZipMember& member) const {
    io::DecompressedSource plain(member);
    if (plain.compression() == io::Compression::gzip) member.ignore_checksum();
    visit_(member_, plain);
  }

  const WaczVisitor& visit_;
  std::string member_;
};

}  // namespace

void for_each_archive_in_wacz(const io::RandomAccess& wacz, const WaczVisitor& visit) {
  WaczWalk walk(visit);
  try {
    walk.walk(wacz, 1);
  } catch (const records::RecordError& error) {
    throw in_wacz_member(error, walk.member());
  } catch (const IoError& error) {
    const bool is_of_output = error.is_of_output() || error.kind() == IoError::Kind::output_limit;
    if (is_of_output || walk.member().empty()) throw;
    throw IoError(error.kind(), in_wacz_member(records::Problem{error.what()}, walk.member()).text);
  }
}

records::Problem in_wacz_member(records::Problem problem, const std::string& name) {
  problem.text += fmt::format(" (in {})", printable(name));
  return problem;
}

records::RecordError in_wacz_member(const records::RecordError& error, const std::string& name) {
  return {error.place(), in_wacz_member(error.problem(), name)};
}

}  // namespace escpipe::archive
