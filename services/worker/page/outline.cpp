#include "services/worker/page/outline.h"

#include <algorithm>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/page/style_sheet.h"

namespace pb::worker {
namespace {

constexpr std::size_t kCaptionBytesMax = 80;
// Styles also hide whole parts of a page, which its scripts then show.
constexpr std::size_t kHiddenByStyleBytesMax = 300;

bool is_hidden(xml::Node element, const StyleSheet& styles) {
  if (is_one_of(element.name(), {"script", "style", "template", "noscript", "svg", "select", "textarea", "title"}))
    return true;
  if (element.has_attribute("hidden")) return true;
  if (styles.hides(element) && tidy(element.text()).size() <= kHiddenByStyleBytesMax) return true;
  return element.has_attribute("style") &&
         contains(replace_all(to_lower(element.attribute("style")), " ", ""), "display:none");
}

bool is_caption(std::string_view tag) { return is_one_of(tag, {"h2", "h3", "h4", "h5", "legend"}); }

}  // namespace

Outline::Outline(xml::Node root) {
  visit(root, 0, true, StyleSheet(root));
  find_heading();
  find_asides();
}

void Outline::visit(xml::Node element, std::size_t parent, bool shown, const StyleSheet& styles) {
  note_head(element);
  // Some pages hide everything until their scripts have run.
  shown = shown && (is_one_of(element.name(), {"html", "body"}) || boxes_.empty() || !is_hidden(element, styles));
  const std::size_t number = boxes_.size();
  if (shown) {
    boxes_.push_back({.node = element, .parent = parent, .begin = runs_.size()});
    box_numbers_[element.handle()] = number;
  }
  for (xml::Node child = element.first_child(); child; child = child.next_sibling()) {
    if (child.is_element()) {
      visit(child, number, shown, styles);
    } else if (std::string text = shown ? tidy(child.own_text()) : ""; !text.empty()) {
      runs_.push_back({std::move(text), number});
    }
  }
  if (shown && element.name() == "input" && is_one_of(element.attribute("type"), {"submit", "button"})) {
    runs_.push_back({tidy(element.attribute("value")), number});
  }
  if (shown) boxes_[number].end = runs_.size();
}

void Outline::note_head(xml::Node element) {
  const std::string_view tag = element.name();
  if (tag == "script") scripts_.push_back(element);
  if (tag == "title" && title_.empty()) title_ = tidy(clip(element.text(), kTitleBytesMax));
  if (tag == "link") meta_.try_emplace(to_lower(element.attribute("rel")), trim(element.attribute("href")));
  if (tag == "base") meta_.try_emplace("base", trim(element.attribute("href")));
  if (tag != "meta") return;
  for (const char* key : {"property", "name"}) {
    if (element.has_attribute(key))
      meta_.try_emplace(to_lower(element.attribute(key)), trim(element.attribute("content")));
  }
}

// A page may have several <h1>, or one for its logo, so the one most like its title is taken.
void Outline::find_heading() {
  const Words known(cat(title_, ' ', meta("og:title")));
  double best = 0;
  for (const Box& box : boxes_) {
    const std::string_view tag = box.node.name();
    const bool is_h1 = tag == "h1";
    const bool is_named = box.node.attribute("itemprop") == "name" || tag == "h2" ||
                          contains(box.node.attribute("id"), "itle") || contains(box.node.attribute("class"), "itle");
    if (box.size() == 0 || box.size() > 12 || (!is_h1 && !is_named)) continue;
    const std::string text(clip(text_of(box), kTitleBytesMax));
    const Words words(text);
    const double likeness = words.share_in(known) * (0.3 + known.share_in(words));
    const double merit = is_h1 ? likeness + 0.35 : likeness;
    if (merit <= best || (!is_h1 && likeness < 0.4)) continue;
    best = merit;
    heading_ = text;
    heading_run_ = box.begin;
  }
  if (heading_.empty()) heading_ = meta("og:title").empty() ? title_ : tidy(meta("og:title"));
}

void Outline::find_asides() {
  const auto set_aside = [&](std::size_t begin, std::size_t end) {
    for (std::size_t run = begin; run < end && !runs_[run].is_aside; ++run) runs_[run].is_aside = true;
  };
  const std::size_t heading = heading_run_.value_or(SIZE_MAX);
  for (Box& box : boxes_) {
    if (box.size() == 0 || box.holds(heading) || box.size() == runs_.size()) continue;
    box.is_aside = boxes_[box.parent].is_aside || (box.size() > 1 && class_of(box).show(Cue::kAsideClass));
    if (box.is_aside) set_aside(box.begin, box.end);
    if (!is_caption(box.node.name()) || box.size() > 3 || runs_[box.begin].is_aside) continue;
    const std::string caption = text_of(box);
    if (caption.size() > kCaptionBytesMax || !Words(caption).show(Cue::kSuggestions)) continue;
    // A caption speaks for the rest of the first element that holds more than it.
    const Box* section = &box;
    while (section != boxes_.data() && section->end <= box.end + 1) section = &boxes_[section->parent];
    set_aside(box.begin, heading > box.begin ? std::min(section->end, heading) : section->end);
  }
}

const Outline::Box* Outline::box_of(xml::Node element) const {
  const auto found = box_numbers_.find(element.handle());
  return found == box_numbers_.end() ? nullptr : &boxes_[found->second];
}

std::vector<const Outline::Box*> Outline::boxes_around(std::size_t run) const {
  std::vector<const Box*> around = {&boxes_[runs_[run].box]};
  while (around.back() != boxes_.data()) around.push_back(&boxes_[around.back()->parent]);
  return around;
}

const Words& Outline::class_of(const Box& box) const {
  const auto [entry, is_new] = classes_.try_emplace(&box);
  if (is_new) {
    std::string names;
    for (const char* key : {"class", "id", "data-testid", "data-test", "data-price-type"})
      names += cat(box.node.attribute(key), ' ');
    entry->second = Words::of_class(names);
  }
  return entry->second;
}

bool Outline::is_aside(xml::Node element) const {
  for (; element; element = element.parent()) {
    const Box* box = box_of(element);
    if (box != nullptr && box->size() > 0) return runs_[box->begin].is_aside && runs_[box->end - 1].is_aside;
  }
  return false;
}

std::string_view Outline::meta(std::string_view name) const {
  const auto found = meta_.find(name);
  return found == meta_.end() ? std::string_view{} : found->second;
}

std::string Outline::text_of(const Box& box) const {
  std::string text;
  for (std::size_t run = box.begin; run < box.end && text.size() < 8 * kKiB; ++run)
    text += cat(text.empty() ? "" : " ", runs_[run].text);
  return text;
}

}  // namespace pb::worker
