#include "value.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

#include <creel/duration_text.hpp>
#include <creel/options.hpp>

namespace creel::config {
namespace {

// Each placeholder costs a search of the document, and a nested one a stack frame.
constexpr std::ptrdiff_t max_placeholders = 16;

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string in_quotes(std::string_view text) { return std::string("'").append(text).append("'"); }

// The position of the '}' that closes the '{' before `text`.
std::size_t closing_brace(std::string_view text) {
  int depth = 1;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && --depth == 0) return i;
  }
  return std::string_view::npos;
}

std::ptrdiff_t placeholder_count(const YamlNode& node) {
  std::ptrdiff_t count = std::ranges::count(node.text, '{');
  for (const YamlNode::Ptr& child : node.children) count += placeholder_count(*child);
  return count;
}

}  // namespace

void Value::expected(std::string_view expected) const {
  entry_->refuse(in_quotes(text()) + " is not " + std::string(expected));
}

std::string Value::expand(std::string_view text) const {
  std::string result;
  for (std::size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    result += text.substr(0, start);
    text.remove_prefix(start + 2);
    const std::size_t end = closing_brace(text);
    if (end == std::string_view::npos) entry_->refuse("has a ${ that is never closed");
    result += look_up(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

std::string Value::look_up(std::string_view placeholder) const {
  const std::size_t colon = placeholder.find(':');
  const std::string name(placeholder.substr(0, colon));
  const bool variable = !name.empty() && std::ranges::all_of(name, [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
  if (variable) {
    if (const char* value = std::getenv(name.c_str())) return value;
  }
  // Spring would read another property here, so the default would be the wrong value.
  if (!variable || (canonical(name) != canonical(entry_->path) && defines(*document_, name))) {
    entry_->refuse("${" + name + "} refers to another property; only environment variables can be read");
  }
  if (colon == std::string_view::npos) {
    entry_->refuse("the environment variable " + name + " is not set, and has no default");
  }
  return expand(placeholder.substr(colon + 1));
}

std::string Value::text_of(const YamlNode& node) const {
  if (node.kind == YamlNode::Kind::list || node.kind == YamlNode::Kind::map)
    entry_->refuse("takes a single value");
  if (!node.tag.empty()) entry_->refuse("has the unknown tag " + node.tag);
  std::string text(trim(expand(node.text)));
  if (text.empty()) entry_->refuse("has no value");
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    entry_->refuse("has a line break or a control character");
  }
  return text;
}

std::string Value::text() const {
  if (placeholder_count(*entry_->value) > max_placeholders) entry_->refuse("has too many placeholders");
  return text_of(*entry_->value);
}

bool Value::boolean() const {
  return one_of<bool>(
      {{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

std::int64_t Value::to_integer(std::string_view text) const {
  const std::string_view digits = text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    entry_->refuse(in_quotes(text) + " is not a whole number in plain digits");
  }
  if (digits.size() > 1 && digits.starts_with('0')) {
    entry_->refuse(in_quotes(text) + " could be octal or decimal; drop the leading 0");
  }
  std::int64_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc{}) {
    entry_->refuse(in_quotes(text) + " is too large");
  }
  return text.starts_with('-') ? -number : number;
}

std::size_t Value::to_count(std::string_view text) const {
  const std::int64_t number = to_integer(text);
  if (number < 0) entry_->refuse(in_quotes(text) + " is negative");
  return static_cast<std::size_t>(number);
}

std::int64_t Value::integer() const { return to_integer(text()); }

std::size_t Value::count() const { return to_count(text()); }

std::size_t Value::limit() const { return is("unlimited") ? unlimited : count(); }

std::vector<std::size_t> Value::counts() const {
  std::vector<std::size_t> result;
  if (entry_->value->kind == YamlNode::Kind::list) {
    if (placeholder_count(*entry_->value) > max_placeholders) entry_->refuse("has too many placeholders");
    for (const YamlNode::Ptr& item : entry_->value->children) result.push_back(to_count(text_of(*item)));
    if (result.empty()) entry_->refuse("is an empty list");
    return result;
  }
  const std::string list = text();
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    result.push_back(to_count(trim(std::string_view(list).substr(start, end - start))));
    start = end + 1;
  }
  return result;
}

std::size_t Value::bytes() const {
  const std::string size = text();
  const std::size_t digits = std::min(size.find_first_not_of("0123456789"), size.size());
  const std::string unit = canonical(size.substr(digits));
  int shift = 0;
  for (const std::string prefix : {"", "k", "m", "g"}) {
    if (digits > 0 && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
      const std::size_t number = to_count(size.substr(0, digits));
      if (number > (unlimited / 2) >> shift) entry_->refuse(in_quotes(size) + " is too large");
      return number << shift;
    }
    shift += 10;
  }
  expected("a size such as 262144, 256KiB or 8MiB");
}

Duration Value::duration() const {
  try {
    return parse_duration(text());
  } catch (const std::invalid_argument& error) {
    entry_->refuse(error.what());
  }
}

}  // namespace creel::config
