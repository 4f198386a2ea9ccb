#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/infra/xml/xml.h"
#include "services/worker/page/cues.h"

namespace pb::worker {

class StyleSheet;

// A page as a reader meets it: runs of visible text in order, and the elements around them.
// The document must outlive it.
class Outline {
 public:
  struct Box {
    xml::Node node;
    // The root is its own parent.
    std::size_t parent = 0;
    // Its runs.
    std::size_t begin = 0;
    std::size_t end = 0;
    // It holds suggestions: other products than the page's own.
    bool is_aside = false;

    bool holds(std::size_t run) const { return begin <= run && run < end; }
    std::size_t size() const { return end - begin; }
  };
  struct Run {
    std::string text;
    std::size_t box = 0;
    bool is_aside = false;
  };

  explicit Outline(xml::Node root);

  xml::Node root() const { return boxes_.front().node; }
  const std::vector<Run>& runs() const { return runs_; }
  const std::vector<Box>& boxes() const { return boxes_; }
  // Null for an element that is not shown.
  const Box* box_of(xml::Node element) const;
  // The boxes around a run, the innermost first.
  std::vector<const Box*> boxes_around(std::size_t run) const;
  const Words& class_of(const Box& box) const;
  bool is_aside(xml::Node element) const;

  // The content of a <meta> by its property or name, or the address of a <link> by its rel.
  std::string_view meta(std::string_view name) const;
  const std::vector<xml::Node>& scripts() const { return scripts_; }
  const std::string& title() const { return title_; }
  // What the page is about, and the run where that is shown.
  const std::string& heading() const { return heading_; }
  std::optional<std::size_t> heading_run() const { return heading_run_; }

  std::string text_of(const Box& box) const;

 private:
  void visit(xml::Node element, std::size_t parent, bool shown, const StyleSheet& styles);
  void note_head(xml::Node element);
  void find_heading();
  void find_asides();

  std::vector<Run> runs_;
  std::vector<Box> boxes_;
  std::unordered_map<void*, std::size_t> box_numbers_;
  mutable std::unordered_map<const Box*, Words> classes_;
  std::map<std::string, std::string_view, std::less<>> meta_;
  std::vector<xml::Node> scripts_;
  std::string title_;
  std::string heading_;
  std::optional<std::size_t> heading_run_;
};

}  // namespace pb::worker
