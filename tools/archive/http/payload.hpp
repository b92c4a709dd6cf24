// From a record's block to its text, as a browser would read it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <escpipe/catalogue.hpp>

#include "engine/records/ledger.hpp"
#include "filters/page/charset/whole_page.hpp"
#include "tools/archive/http/codings.hpp"
#include "tools/archive/http/message.hpp"

namespace escpipe::archive {

/// Its views are valid until the next one is read.
struct Payload {
  /// Without its codings, and still in its charset.
  std::string_view bytes;
  /// Valid UTF-8, with the labels that it had.
  std::string_view text;
  const charset::Charset* charset = nullptr;
  ServedAs served_as = ServedAs::unknown;
  /// HTTP's Content-Length promised more.
  bool is_short = false;
  /// It is known to be incomplete: by that, by its codings, or since the record says so.
  bool is_truncated = false;
};

/// What the pipelines that run on a payload's text are told.
Constraints payload_constraints(ServedAs served_as);

/// Without a byte order mark, and the white space before one.
std::string_view without_bom(std::string_view text);

/// One thread at a time may use it.
class PayloadReader {
 public:
  /// Is called before a payload inflates past `parallel::large_block`.
  using BeforeGrowing = std::function<void()>;

  /// What becomes of a body whose chunks or compressed data end early.
  enum class CutShort { read, refuse };

  /// Reads no block, inflated payload or text of more than `max_size` bytes. `ledger` is told the
  /// charset of each payload.
  PayloadReader(std::size_t max_size, records::Ledger& ledger, CutShort cut_short = CutShort::read)
      : max_size_(max_size), ledger_(ledger), cut_short_(cut_short) {}

  std::variant<Payload, Unreadable> read(const Record& record, const Message& message,
                                         const BeforeGrowing& before_growing);

  /// Makes a page's own declarations say UTF-8. Returns whether a browser would see one.
  bool relabel(std::string& text, ServedAs served_as);

 private:
  std::optional<Unreadable> unpack(const Record& record, const Message& message,
                                   const BeforeGrowing& before_growing, Payload& payload);
  std::optional<Unreadable> decode(const Message& message, Payload& payload);

  std::size_t max_size_;
  records::Ledger& ledger_;
  CutShort cut_short_;
  CodingRemover codings_;
  page::WholePageReader pages_;
};

}  // namespace escpipe::archive
