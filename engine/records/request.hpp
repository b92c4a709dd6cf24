#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <escpipe/records.hpp>

#include "engine/records/json_path.hpp"

namespace escpipe::records {

/// A selected column of a table or a log.
struct Column {
  /// From 0.
  std::size_t position = 0;
  /// Which of `Options::fields` selects it.
  std::size_t field = 0;
};

/// Options that are known to be valid, with their fields parsed.
struct Request {
  /// `known` is what the caller knows of the input. Throws `UsageError`.
  Request(Options options, PipelineFactory make_pipeline, const Constraints& known = {});

  bool is_table() const { return options.format == Format::csv || options.format == Format::tsv; }
  bool is_json() const { return options.format == Format::jsonl || options.format == Format::cdxj; }

  Options options;
  PipelineFactory make_pipeline;
  /// What keeps a record of the format valid.
  Constraints constraints;
  /// The fields that are numbers.
  std::vector<Column> numbered;
  /// The fields that are header names, as indices into `options.fields`.
  std::vector<std::size_t> named;
  /// For JSON, one for each field.
  std::vector<JsonPath> paths;
};

}  // namespace escpipe::records
