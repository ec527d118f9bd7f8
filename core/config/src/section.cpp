#include "section.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "spelling.hpp"

namespace creel::config {
namespace {

// Far more than a pool has keys. They bound the work on a section that is not a pool.
constexpr std::size_t max_entries = 1000;
constexpr std::size_t max_key_length = 1000;

struct Member {
  YamlNode::Ptr key;
  YamlNode::Ptr value;
};

std::string join(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + '.' + key;
}

// A map's own members, then those that its merge keys ("<<") bring and that nothing before them gave.
std::vector<Member> members(const YamlNode& map) {
  std::vector<Member> result;
  std::vector<YamlNode::Ptr> merged;
  std::set<std::string> given;
  for (std::size_t i = 0; i + 1 < map.children.size(); i += 2) {
    const Member member{map.children[i], map.children[i + 1]};
    if (member.key->text != "<<") {
      result.push_back(member);
      given.insert(canonical(member.key->text));
    } else if (!merged.empty()) {
      throw Fault{member.key->line, "<<", "is given twice; merge several maps with <<: [*a, *b]"};
    } else {
      merged =
          member.value->kind == YamlNode::Kind::list ? member.value->children : std::vector{member.value};
    }
  }
  for (const YamlNode::Ptr& source : merged) {
    if (source->kind != YamlNode::Kind::map) throw Fault{source->line, "<<", "can only merge maps"};
    std::vector<Member> added = members(*source);
    std::erase_if(added, [&](const Member& member) { return given.contains(canonical(member.key->text)); });
    for (const Member& member : added) given.insert(canonical(member.key->text));
    result.insert(result.end(), added.begin(), added.end());
  }
  return result;
}

std::size_t segment_count(std::string_view path) {
  return path.empty() ? 0 : static_cast<std::size_t>(std::ranges::count(path, '.')) + 1;
}

// Whether the canonical `path` is `prefix` or lies below it.
bool within(const std::string& path, const std::string& prefix) {
  return prefix.empty() || path == prefix || path.starts_with(prefix + '.');
}

// Collects what one document holds at and below one dotted name.
class Walk {
 public:
  Walk(const YamlNode& document, std::string_view name) : name_(canonical(name)) {
    if (document.kind != YamlNode::Kind::map) return;
    if (name_.empty()) first_line = document.line;
    visit(document, "");
  }

  std::optional<std::size_t> first_line;
  std::vector<Entry> entries;       // the name's own value has an empty key
  std::vector<std::string> passed;  // paths that lead elsewhere

 private:
  void visit(const YamlNode& map, const std::string& parent) {
    std::map<std::string, std::size_t> lines;
    for (const auto& [key, value] : members(map)) {
      const std::string path = join(parent, key->text);
      const std::string spelled = canonical(path);
      const bool inside = within(spelled, name_);
      if (!inside && (spelled.empty() || !within(name_, spelled))) {
        if (passed.size() < max_entries) passed.push_back(path);
        continue;
      }
      if (canonical(key->text).empty() || path.size() > max_key_length) {
        throw Fault{key->line, parent, "has a key that is not a name"};
      }
      if (const auto [first, added] = lines.emplace(spelled, key->line); !added) {
        throw Fault{key->line, path, "is given twice; the first is on line " + std::to_string(first->second)};
      }
      if (!value->tag.empty()) throw Fault{key->line, path, "has the unknown tag " + value->tag};
      if (inside && !first_line) first_line = key->line;
      if (value->kind == YamlNode::Kind::map && !value->children.empty()) {
        visit(*value, path);
      } else if (inside) {
        add({path, below_name(path), key->line, value});
      }
    }
  }

  void add(Entry entry) {
    if (entries.size() == max_entries) entry.refuse("the section has far more keys than a pool has");
    entries.push_back(std::move(entry));
  }

  [[nodiscard]] std::string below_name(std::string_view path) const {
    for (std::size_t i = segment_count(name_); i > 0; --i) {
      const std::size_t dot = path.find('.');
      path.remove_prefix(dot == std::string_view::npos ? path.size() : dot + 1);
    }
    return std::string(path);
  }

  std::string name_;
};

Section to_section(Walk walk, const YamlNode::Ptr& document) {
  Section section{walk.first_line.value_or(0), {}, document};
  for (Entry& entry : walk.entries) {
    if (!entry.key.empty()) {
      section.entries.push_back(std::move(entry));
    } else if (entry.value->kind == YamlNode::Kind::null) {
      entry.refuse("the section is empty; indent its keys under it, or write {} for the defaults");
    } else if (entry.value->kind != YamlNode::Kind::map) {
      entry.refuse("is a value or a list, not a section of 'key: value' lines");
    }
  }
  return section;
}

}  // namespace

Section find_section(const std::vector<YamlNode::Ptr>& documents, std::string_view name) {
  const std::string key(name);
  if (documents.empty()) throw Fault{0, key, "the file is empty"};
  std::optional<Section> found;
  std::vector<std::string> others;
  for (const YamlNode::Ptr& document : documents) {
    Walk walk(*document, name);
    if (others.size() < max_entries) others.insert(others.end(), walk.passed.begin(), walk.passed.end());
    if (!walk.first_line) continue;
    if (found) {
      throw Fault{*walk.first_line, key,
                  "is set in two documents (first on line " + std::to_string(found->line) +
                      "), and creel cannot tell which applies; keep one, and vary it with ${NAME:default}"};
    }
    found = to_section(std::move(walk), document);
  }
  if (!found) {
    const std::string hint =
        others.empty()
            ? ""
            : "; the nearest is '" + std::string(nearest(name, {others.begin(), others.end()})) + "'";
    throw Fault{0, key, "the file has no such section" + hint};
  }
  for (const char* condition :
       {"spring.config.activate.on-profile", "spring.config.activate.on-cloud-platform", "spring.profiles"}) {
    if (defines(*found->document, condition)) {
      throw Fault{
          found->line, key,
          std::string("is in a document that depends on ") + condition + ", which creel cannot evaluate"};
    }
  }
  return *std::move(found);
}

bool defines(const YamlNode& document, std::string_view key) {
  return std::ranges::any_of(Walk(document, key).entries, [](const Entry& entry) {
    return entry.key.empty() &&
           (entry.value->kind == YamlNode::Kind::scalar || entry.value->kind == YamlNode::Kind::list);
  });
}

}  // namespace creel::config
