#include "tools/archive/rewrite/copier.hpp"

#include <string>

namespace escpipe::archive {

void Copier::start_record(const Record& record, const Piece& piece, parallel::Output& out) {
  copying_ = true;
  promised_trailer_ = piece.usual_line_ends * record.headers.line_end().size();
  out.begin_member(record.headers.text().size() + record.length +
                   (record.has_whole_block() ? record.trailer.size() : promised_trailer_));
  out.write(record.headers.text());
  out.write(record.block);
  out.write(record.trailer);
}

void Copier::start_damage(std::string_view bytes, parallel::Output& out) {
  copying_ = true;
  out.end_member();
  out.write(bytes);
}

void Copier::add_more(std::string_view bytes, parallel::Output& out) const {
  if (copying_) out.write(bytes);
}

void Copier::add_trailer(std::string_view trailer, parallel::Output& out) const {
  if (!copying_) return;
  if (states_sizes_) {
    // Line feeds make up for too few line ends, and too many go on in a frame of their own.
    std::string promised(trailer.substr(0, promised_trailer_));
    trailer.remove_prefix(promised.size());
    promised.resize(promised_trailer_, '\n');
    out.write(promised);
    out.end_member();
  }
  out.write(trailer);
}

}  // namespace escpipe::archive
