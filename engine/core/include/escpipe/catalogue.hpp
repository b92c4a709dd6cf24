#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/byte_set.hpp>
#include <escpipe/filter.hpp>
#include <escpipe/pipeline.hpp>

namespace escpipe::inline ESCPIPE_ABI {

/// What a transport, such as HTTP's Content-Type, says that a text is.
enum class ServedAs { unknown, html, xml, plain_text, css };

/// What the place where a pipeline runs, such as a field of a record, knows of the input and asks
/// of the filters. Each stage is told what the stages before it have made of that input.
struct Constraints {
  /// ASCII characters that decoders leave encoded.
  ByteSet keep;
  /// The input is known to be UTF-8: by its format, or since a host or an earlier stage has
  /// converted it. It is never converted again, so a charset applies to escapes and ASCII alone.
  bool input_is_utf8 = false;
  /// Escapes that would make invalid UTF-8 stay as they are written.
  bool output_must_be_utf8 = false;
  /// Each stream is one value, whatever line ends it has.
  bool whole_values = false;
  /// The label of the charset that the input is said to be in, which may be unknown or false. With
  /// `input_is_utf8`, filters are given `utf8_name` here. It is not used after `build` returns.
  std::string_view charset{};
  ServedAs served_as = ServedAs::unknown;
  /// Decoders leave U+FFFE and U+FFFF encoded, as XML cannot hold them.
  bool keep_noncharacters = false;
  /// The label of the charset in which a later stage reads the bytes that this one writes, as its
  /// option has it. A byte of `keep` that is a part of a character there need not stay encoded.
  /// `build` sets it, and it is not used afterwards.
  std::string_view read_as{};
};

/// Makes one more pipeline of a kind, for a thread, a connection or a record format.
using PipelineFactory = std::function<Pipeline(const Constraints&)>;

/// The options given to one stage, by lower-case name. A flag has an empty value.
using Options = std::map<std::string, std::string, std::less<>>;

struct OptionType {
  std::string name;
  /// What help calls the value ("LABEL"). Empty for a flag.
  std::string value;
  std::string help;
  /// If any, the only values allowed. They reach the filter in lower case.
  std::vector<std::string> choices;
};

struct FilterType {
  /// One filter for each pass over the data: usually one.
  using Passes = std::vector<std::unique_ptr<Filter>>;

  std::string name;
  std::string help;
  std::vector<OptionType> options;
  /// Throws `UsageError` for a bad value or for options that contradict.
  std::function<Passes(const Options&, const Constraints&)> make;
  /// It escapes whatever it is given, so the stages before it are free to write any byte.
  bool escapes_any_byte = false;
  /// The option, if it has one, that names the charset in which it reads its input.
  std::string input_charset_option{};
};

/// What `make` returns for a filter of one pass.
inline FilterType::Passes one_pass(std::unique_ptr<Filter> filter) {
  FilterType::Passes passes;
  passes.push_back(std::move(filter));
  return passes;
}

/// The filters that pipeline strings can name.
class ESCPIPE_EXPORT Catalogue {
 public:
  /// Throws `UsageError` if the name is taken. Names are lower-case.
  void add(FilterType type);

  std::span<const FilterType> types() const noexcept { return types_; }

  /// Builds what a string such as "first:flag,option=value | second" describes.
  /// Throws `UsageError`.
  Pipeline build(std::string_view pipeline, const Constraints& constraints = {},
                 std::size_t link_size = Pipeline::default_link_size) const;

 private:
  std::vector<FilterType> types_;
};

}  // namespace escpipe::inline ESCPIPE_ABI
