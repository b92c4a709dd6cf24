// Runs the nginx module's form filter, for its tests and its fuzz target.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

extern "C" {
#include "tools/nginx/fields/form_filter.h"
}

/// The result, or "rejected: " and the fault. The form is given as `first` bytes, and then in
/// pieces of `each`.
inline std::string filtered_form(const char* pipeline, const char* content_type,
                                 std::string_view form, std::size_t first, std::size_t each) {
  std::string result;
  const auto append = [](void* text, const char* bytes, std::size_t size) {
    static_cast<std::string*>(text)->append(bytes, size);
    return true;
  };
  const std::unique_ptr<form_filter_t, decltype(&ngx_http_escpipe_free_form_filter)> filter(
      ngx_http_escpipe_new_form_filter(pipeline, content_type, append, &result),
      ngx_http_escpipe_free_form_filter);
  for (std::size_t offset = 0, size = first; filter->status < FORM_DONE;) {
    const std::string_view piece = form.substr(offset, size);
    offset += piece.size();
    ngx_http_escpipe_filter_form(filter.get(), piece.data(), piece.size(), offset == form.size());
    const bool starts_over = filter->status == FORM_STARTS_OVER;
    if (starts_over) offset = 0;
    size = starts_over ? first : each;
  }
  return filter->status == FORM_DONE ? result : std::string("rejected: ") + filter->fault;
}
