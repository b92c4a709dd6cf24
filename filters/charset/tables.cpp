#include "filters/charset/tables.hpp"

namespace escpipe::charset::tables {

#include "filters/charset/generated/chinese.inc"
#include "filters/charset/generated/japanese.inc"
#include "filters/charset/generated/korean.inc"
#include "filters/charset/generated/single_byte.inc"

}  // namespace escpipe::charset::tables
