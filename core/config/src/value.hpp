#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <creel/duration.hpp>

#include "section.hpp"
#include "spelling.hpp"

namespace creel::config {

/// Reads an entry's value as one type, after replacing each ${NAME:default}. Each reader throws a Fault.
class Value {
 public:
  Value(const Entry& entry, const YamlNode& document) : entry_(&entry), document_(&document) {}

  [[nodiscard]] const Entry& entry() const { return *entry_; }
  /// Refuses the value as not being `expected`.
  [[noreturn]] void expected(std::string_view expected) const;

  /// One line, not empty.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is(std::string_view word) const { return canonical(text()) == canonical(word); }
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::size_t count() const;
  /// A count, or the word "unlimited".
  [[nodiscard]] std::size_t limit() const;
  /// A YAML list of counts, or counts with commas between them.
  [[nodiscard]] std::vector<std::size_t> counts() const;
  /// A count, with an optional unit that is a power of 1024.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Duration duration() const;

  template <class T>
  [[nodiscard]] T one_of(std::initializer_list<std::pair<std::string_view, T>> choices) const {
    std::string names;
    for (const auto& [name, choice] : choices) {
      if (is(name)) return choice;
      names.append(names.empty() ? "one of " : ", ").append(name);
    }
    expected(names);
  }

 private:
  [[nodiscard]] std::string text_of(const YamlNode& node) const;
  [[nodiscard]] std::string expand(std::string_view text) const;
  [[nodiscard]] std::string look_up(std::string_view placeholder) const;
  [[nodiscard]] std::int64_t to_integer(std::string_view text) const;
  [[nodiscard]] std::size_t to_count(std::string_view text) const;

  const Entry* entry_;
  const YamlNode* document_;
};

}  // namespace creel::config
