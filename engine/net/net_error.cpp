#include <escpipe/net_error.hpp>

#include <string>

namespace escpipe {
namespace {

class FilterCategory final : public boost::system::error_category {
 public:
  // The identifier makes copies of the category in two shared libraries compare equal.
  constexpr FilterCategory() : error_category(0x9D41'7BE2'05C8'63AF) {}

  const char* name() const noexcept override { return "escpipe"; }

  std::string message(int value) const override {
    switch (static_cast<ErrorKind>(value)) {
      case ErrorKind::none: return "no error";
      case ErrorKind::malformed_escape: return "malformed escape";
      case ErrorKind::missing_semicolon: return "character reference without a semicolon";
      case ErrorKind::unknown_name: return "unknown character reference";
      case ErrorKind::forbidden_code_point: return "reference to a forbidden code point";
      case ErrorKind::invalid_text: return "invalid text";
      case ErrorKind::unmappable_character: return "unmappable character";
      case ErrorKind::limit_exceeded: return "limit exceeded";
      case ErrorKind::other: break;
    }
    return "the filter rejected its input";
  }
};

}  // namespace

const boost::system::error_category& filter_category() noexcept {
  static const FilterCategory category;
  return category;
}

boost::system::error_code make_error_code(ErrorKind kind) noexcept {
  return {static_cast<int>(kind), filter_category()};
}

}  // namespace escpipe
