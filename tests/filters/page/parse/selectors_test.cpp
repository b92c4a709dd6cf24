#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/filter_checks.hpp"

namespace escpipe::page::selectors_test {
namespace {

using testing::filtered;

struct Element {
  std::string name;
  std::map<std::string, std::string> attributes;
};

struct Condition {
  std::string attribute;
  std::string sign;
  std::string value;

  bool holds(const Element& element) const {
    if (!element.attributes.contains(attribute)) return false;
    const std::string& given = element.attributes.at(attribute);
    if (sign.empty()) return true;
    if (sign == "=") return given == value;
    if (value.empty()) return false;
    if (sign == "^=") return given.starts_with(value);
    if (sign == "$=") return given.ends_with(value);
    if (sign == "*=") return given.find(value) != std::string::npos;
    std::istringstream words(given);
    for (std::string word; words >> word;) {
      if (word == value) return true;
    }
    return false;
  }
};

struct Compound {
  std::string name;
  std::vector<Condition> conditions;
};

bool any_matches(const std::vector<Compound>& list, const Element& element) {
  return std::ranges::any_of(list, [&](const Compound& compound) {
    const auto holds = [&](const Condition& condition) { return condition.holds(element); };
    return (compound.name == "*" || compound.name == element.name) &&
           std::ranges::all_of(compound.conditions, holds);
  });
}

/// Random selectors, a random tree, and the words of it that they should leave.
class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {
    pipeline = "html-text:only=" + add_selectors(only_) + ",skip=" + add_selectors(skip_);
    add_element(4, false, false);
  }

  std::string pipeline;
  std::string page;
  std::string words;

 private:
  static constexpr std::array names{"div", "section", "span", "o:p", "a-long-custom-name"};
  static constexpr std::array attributes{"class", "id", "data-role-of-this"};
  static constexpr std::array values{"", "a", "A", "ab", "a b", "b\tab ", "a&b", "é,|]"};

  template <class List>
  std::string pick(const List& list) {
    return list[random_() % list.size()];
  }

  std::string in_any_case(std::string name) {
    if (random_() % 3 == 0 && name != "*") name.front() -= 'a' - 'A';
    return name;
  }

  std::string add_selectors(std::vector<Compound>& list) {
    std::string written;
    do {
      Compound& compound = list.emplace_back(Compound{pick(names), {}});
      auto conditions = random_() % 3;
      if (conditions > 0 && random_() % 2 == 0) compound.name = "*";
      if (list.size() > 1) written += '+';
      if (compound.name != "*" || random_() % 2 == 0) written += in_any_case(compound.name);
      while (conditions-- > 0) written += add_condition(compound);
    } while (random_() % 2 == 0 && list.size() < 8);
    return written;
  }

  std::string add_condition(Compound& compound) {
    const Condition condition{pick(attributes), pick(std::array{"", "=", "~=", "^=", "$=", "*="}),
                              pick(values)};
    compound.conditions.push_back(condition);
    const std::string value = filtered("url-encode", condition.value);
    const std::string test = condition.attribute + condition.sign;
    if (test == "class~=" && !value.empty()) return '.' + value;
    if (test == "id=" && !value.empty()) return '#' + value;
    return '[' + in_any_case(test) + (condition.sign.empty() ? "" : value) + ']';
  }

  // NOLINTNEXTLINE(misc-no-recursion): four levels
  void add_element(int levels, bool chosen, bool skipped) {
    Element element{pick(names), {}};
    page += '<' + in_any_case(element.name);
    while (random_() % 3 != 0) {
      const std::string name = pick(attributes);
      const std::string value = pick(values);
      // Of two with one name, the first counts.
      element.attributes.emplace(name, value);
      const std::string quote = pick(std::array{"\"", "'"});
      page.append(" ").append(in_any_case(name)).append("=").append(quote);
      page.append(filtered("html-encode", value)).append(quote);
    }
    page += '>';
    chosen = chosen || any_matches(only_, element);
    skipped = skipped || any_matches(skip_, element);
    for (int child = 0; child < 3; ++child) {
      const std::string word = std::to_string(page.size());
      page += word + ' ';
      if (chosen && !skipped) words += word + ' ';
      if (levels > 0 && random_() % 3 != 0) add_element(levels - 1, chosen, skipped);
    }
    page += "</" + element.name + '>';
  }

  std::mt19937 random_;
  std::vector<Compound> only_;
  std::vector<Compound> skip_;
};

TEST(Selectors, ChooseWhatAPlainReferenceChooses) {
  int with_words = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Trial trial(seed);
    std::string words = make_pipeline(trial.pipeline).apply(trial.page);
    std::ranges::replace(words, '\n', ' ');
    ASSERT_EQ(words, trial.words) << trial.pipeline << " on " << trial.page;
    with_words += words.empty() ? 0 : 1;
  }
  EXPECT_GT(with_words, 200);
}

TEST(Selectors, WhatIsNotSupportedIsWrongUsage) {
  for (const std::string selector :
       {"a b", "a>b",    "a~b", "a+", "+a",   "a:hover", "a:not(b)", "::before", ".a:first-child",
        ".",   "#",      "[",   "[a", "[a=b", "[a!=b]",  "[a=b i]",  "[a='b]",   "[=b]",
        "a*",  ".a\\:b", ".%4", "1"}) {
    EXPECT_THROW(make_pipeline("html-text:only=" + selector), UsageError) << selector;
  }
}

}  // namespace
}  // namespace escpipe::page::selectors_test
