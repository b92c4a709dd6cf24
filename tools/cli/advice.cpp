#include "tools/cli/advice.hpp"

#include <fmt/format.h>

#include "tools/jobs/input.hpp"

namespace escpipe::cli {
namespace {

std::string advice_on_format(const std::string& format) {
  if (format == "arc") return "; ARC cannot be rewritten, but 'escpipe extract' reads its pages";
  if (format == "parquet") return "; filter its columns from Python, with escpipe.arrow";
  return "; use --format " + format;
}

std::string advice_on(const jobs::Notice& notice) {
  using enum jobs::Notice::Kind;
  switch (notice.kind) {
    case output_limit: return ", the limit set by --max-output";
    case record_too_long: return "; --max-record sets the limit";
    case not_unpacked:
      return " (for WACZ, unzip -p FILE 'archive/*', or give 'escpipe extract' the .wacz file), or "
             "take its bytes as they are with --raw";
    case not_replaceable: return "; write to it with the shell's '>', or mount its directory";
    case other_format: return advice_on_format(notice.likely_format);
    case not_utf8: return "; name its charset with --encoding";
    case two_charsets: return "; name the input's with --encoding, or insist with --raw";
    case escapes_not_utf8: return "; name their charset, as in url-decode:charset=shift_jis";
    case byte_escape:
      return "; if nginx wrote it, add escape=json to its log_format, and read old logs as lines "
             "with js-decode:bytes";
    case ambiguous_delimiter: return "; say which with --delimiter";
    case formulas: return "; --allow-formulas turns this off";
    case output_is_input: return "; to replace a file, use --in-place";
    case outputs_clash: return "; with --root, outputs keep the folders of their inputs";
    default: return "";
  }
}

}  // namespace

std::string wording_of(const jobs::Notice& notice) {
  const std::string name = notice.input.empty() ? "" : jobs::input_name(notice.input) + ": ";
  return fmt::format("{}{}{}", name, notice.message, advice_on(notice));
}

std::string wording_of(const jobs::Refusal& refusal) {
  return wording_of(jobs::Notice{refusal.kind(), refusal.what()});
}

}  // namespace escpipe::cli
