/* Views of text, and the syntax of HTTP's headers on them. This needs nothing of nginx. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

typedef struct {
  const char* data;
  size_t size;
} span_t;

static inline span_t span_of(const char* text) { return (span_t){text, strlen(text)}; }

static inline span_t span_between(const char* start, const char* end) {
  return (span_t){start, (size_t)(end - start)};
}

static inline const char* span_end(span_t text) { return text.data + text.size; }

/* Takes the first `size` bytes off `text`. */
static inline span_t span_take(span_t* text, size_t size) {
  const span_t taken = {text->data, size};
  if (size > 0) *text = (span_t){text->data + size, text->size - size};
  return taken;
}

/* The offset of the first `byte`, or else the size. */
static inline size_t span_find(span_t text, char byte) {
  const char* found = text.size > 0 ? memchr(text.data, byte, text.size) : NULL;
  return found != NULL ? (size_t)(found - text.data) : text.size;
}

/* These two ignore letter case. */
static inline bool span_ends_with(span_t text, const char* word) {
  const size_t size = strlen(word);
  return text.size >= size && (size == 0 || strncasecmp(span_end(text) - size, word, size) == 0);
}

static inline bool span_is(span_t text, const char* word) {
  return text.size == strlen(word) && span_ends_with(text, word);
}

static inline bool is_one_of(char byte, const char* bytes) {
  return byte != '\0' && strchr(bytes, byte) != NULL;
}

#define WHITE_SPACE " \t\r\n"

static inline span_t span_trim(span_t text, const char* padding) {
  while (text.size > 0 && is_one_of(text.data[0], padding)) span_take(&text, 1);
  while (text.size > 0 && is_one_of(span_end(text)[-1], padding)) text.size--;
  return text;
}

/* HTTP escapes a quote with a backslash. Browsers escape neither, and a Shift_JIS character may end
 * in a backslash's byte, so a quote that ends its item always closes. */
static inline bool is_escaped_quote(span_t text, size_t quote, char separator) {
  if (quote == 0 || text.data[quote - 1] != '\\') return false;
  size_t next = quote + 1;
  while (next < text.size && is_one_of(text.data[next], WHITE_SPACE)) next++;
  return next < text.size && text.data[next] != separator;
}

/* Takes the first item off a list, with its separator, and gives it trimmed. */
static inline span_t take_item(span_t* list, char separator) {
  size_t size = 0;
  for (bool quoted = false; size < list->size && (quoted || list->data[size] != separator);
       size++) {
    if (list->data[size] == '"' && !is_escaped_quote(*list, size, separator)) quoted = !quoted;
  }
  const span_t item = span_take(list, size);
  if (list->size > 0) span_take(list, 1);
  return span_trim(item, WHITE_SPACE);
}

/* "text/html" of "text/html; charset=utf-8". */
static inline span_t without_parameters(span_t value) { return take_item(&value, ';'); }

typedef struct {
  span_t name;
  /* With its quotes. Its data is NULL if there is none. */
  span_t value;
} pair_t;

static inline pair_t split_pair(span_t text, char separator) {
  pair_t pair = {.name = span_trim(span_take(&text, span_find(text, separator)), WHITE_SPACE)};
  if (text.size == 0) return pair;
  span_take(&text, 1);
  pair.value = span_trim(text, WHITE_SPACE);
  return pair;
}

/* The value of a header's first parameter of that name, as in `pair_t`. */
static inline span_t parameter_of(span_t header, const char* name) {
  for (take_item(&header, ';'); header.size > 0;) {
    const pair_t parameter = split_pair(take_item(&header, ';'), '=');
    if (span_is(parameter.name, name)) return parameter.value;
  }
  return (span_t){0};
}

static inline span_t charset_of(span_t content_type) {
  return span_trim(parameter_of(content_type, "charset"), "\"' \t");
}
