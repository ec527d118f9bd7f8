// Builds the tree from yaml-cpp's events, since YAML::LoadAll shows neither an alias cycle nor the size that
// aliases expand to, and never returns from a stray ','.
#include "yaml_tree.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "fault.hpp"

namespace creel::config {
namespace {

// Both count aliases as expanded. The size is in nodes plus characters, four times the largest file.
constexpr std::size_t max_expanded_size = std::size_t{4} << 20;
constexpr std::size_t max_depth = 100;

std::size_t line_of(const YAML::Mark& mark) {
  return mark.is_null() ? 0 : static_cast<std::size_t>(mark.line) + 1;
}

[[noreturn]] void refuse_depth(std::size_t line) {
  throw Fault{line, "", "nested more than " + std::to_string(max_depth) + " levels deep"};
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  std::vector<YamlNode::Ptr> take_documents() { return std::move(documents_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw Fault{line_of(mark), "", "not valid YAML: unexpected character"};
    }
  }
  void OnDocumentEnd() override { anchors_.clear(); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(YamlNode::Kind::null, mark, "", anchor);
    close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    open(YamlNode::Kind::scalar, mark, tag, anchor);
    open_.back().node->text = value;
    expanded_size_ += value.size();
    close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Fault{line_of(mark), "", "an alias refers to a node that contains it"};
    const Subtree& subtree = found->second;
    expanded_size_ += subtree.size;
    if (expanded_size_ > max_expanded_size) {
      throw Fault{line_of(mark), "", "aliases expand the file beyond 4 MiB"};
    }
    if (open_.size() + subtree.height > max_depth) refuse_depth(line_of(mark));
    attach(subtree);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::list, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::map, mark, tag, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Subtree {
    YamlNode::Ptr node;
    std::size_t size;
    std::size_t height;
  };
  struct OpenNode {
    std::shared_ptr<YamlNode> node;
    YAML::anchor_t anchor;
    std::size_t size_before;
    std::size_t height = 1;
  };

  void open(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    if (open_.size() == max_depth) refuse_depth(line_of(mark));
    const bool standard = tag == "?" || tag == "!" || tag == "tag:yaml.org,2002:str" ||
                          tag == "tag:yaml.org,2002:int" || tag == "tag:yaml.org,2002:bool";
    auto node = std::make_shared<YamlNode>(YamlNode{kind, line_of(mark), standard ? "" : tag});
    open_.push_back({std::move(node), anchor, expanded_size_++});
  }

  void close() {
    const OpenNode& done = open_.back();
    const Subtree subtree{done.node, expanded_size_ - done.size_before, done.height};
    if (done.anchor != YAML::NullAnchor) anchors_.insert_or_assign(done.anchor, subtree);
    open_.pop_back();
    attach(subtree);
  }

  void attach(const Subtree& subtree) {
    if (open_.empty()) return documents_.push_back(subtree.node);
    open_.back().node->children.push_back(subtree.node);
    open_.back().height = std::max(open_.back().height, subtree.height + 1);
  }

  std::vector<YamlNode::Ptr> documents_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  std::size_t expanded_size_ = 0;
  int document_start_ = -1;
};

// Works round two habits of yaml-cpp. It takes no lone CR for a line break, so a comment would swallow the
// keys after it. And it lets a quote that is never closed swallow the rest of a file, unless the file ends
// within a line: so end it within a comment, in the file's encoding.
std::string prepared(std::string_view yaml) {
  using namespace std::string_view_literals;
  std::string text(yaml);
  if (yaml.starts_with("\xff\xfe")) return text.append("\n\0#\0"sv);
  if (yaml.starts_with("\xfe\xff")) return text.append("\0\n\0#"sv);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text.append("\n#");
}

// yaml-cpp's messages do not name the causes that an editor does not show.
std::string explain(const YAML::Exception& error, const std::string& text) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) return "a quote is never closed";
  if (text.contains("\n\t")) return error.msg + "; indent with spaces, not tabs";
  if (text.contains("\u00a0")) return error.msg + "; the file has a no-break space (U+00A0)";
  return error.msg;
}

}  // namespace

std::vector<YamlNode::Ptr> parse_documents(std::string_view yaml) {
  const std::string text = prepared(yaml);
  std::istringstream in(text);
  TreeBuilder builder;
  try {
    YAML::Parser parser(in);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const auto last_line = static_cast<std::size_t>(std::ranges::count(text, '\n')) - yaml.ends_with('\n');
    throw Fault{std::min(line_of(error.mark), last_line), "", "not valid YAML: " + explain(error, text)};
  }
  return builder.take_documents();
}

}  // namespace creel::config
