#include "services/worker/page/card_boxes.h"

#include <algorithm>
#include <unordered_map>

#include "common/domain/money/price_words.h"
#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

constexpr std::size_t kCardTitleBytesMax = 400;
constexpr std::size_t kCardTitleRunsMax = 6;
constexpr std::size_t kWholeCardRunsMax = 120;
// A link, a heading or a class such as "product-name" each give this much.
constexpr int kTitleMeritMin = 4;

bool is_heading(std::string_view tag) { return tag.size() == 2 && tag[0] == 'h' && is_digit(tag[1]); }

std::string_view target_of(xml::Node node) {
  const std::string_view target = node.name() == "a" ? trim(node.attribute("href")) : "";
  return target.starts_with('#') || target.starts_with("javascript") ? "" : target;
}

// Starts at each price, goes up to the first element that also has something like a title, and from there on up for as
// long as no other product comes in.
class CardFinder {
 public:
  CardFinder(const Outline& page, std::span<const PriceTag> tags)
      : page_(page), tags_(tags), is_price_(page.runs().size()), titles_before_(page.runs().size() + 1) {
    for (const PriceTag& tag : tags) {
      for (std::size_t run = tag.begin; run < tag.end; ++run) is_price_[run] = true;
    }
    for (const Outline::Run& run : page.runs()) ++repeats_[run.text];
    for (std::size_t run = 0; run < page.runs().size(); ++run) {
      merits_.push_back(merit_as_title(run));
      titles_before_[run + 1] = titles_before_[run] + (merits_.back() >= kTitleMeritMin ? 1 : 0);
    }
  }

  std::vector<Card> find() const {
    const std::vector<const Outline::Box*> cores = find_cores();
    std::vector<Card> cards;
    for (std::size_t i = 0; i < cores.size(); ++i) {
      const std::size_t begin = i == 0 ? 0 : cores[i - 1]->end;
      const std::size_t end = i + 1 == cores.size() ? page_.runs().size() : cores[i + 1]->begin;
      cards.push_back(describe(widen(*cores[i], begin, end)));
    }
    return cards;
  }

 private:
  using Box = Outline::Box;

  bool has_title(const Box& box) const { return titles_before_[box.end] > titles_before_[box.begin]; }

  bool names_title(const Box& box) const {
    return box.node.attribute("itemprop") == "name" || page_.class_of(box).show(Cue::kTitleClass);
  }

  int merit_as_title(std::size_t run) const {
    const std::string& text = page_.runs()[run].text;
    const auto letters = std::ranges::count_if(text, [](char c) { return is_letter(c) || !is_ascii(c); });
    if (is_price_[run] || letters < 2 || text.size() > kCardTitleBytesMax) return 0;
    bool is_link = false;
    bool is_headed = false;
    bool is_named = false;
    bool is_other = false;
    for (const Box* box : page_.boxes_around(run)) {
      is_link = is_link || !target_of(box->node).empty();
      if (box->size() > kCardTitleRunsMax) continue;
      is_headed = is_headed || is_heading(box->node.name());
      is_named = is_named || names_title(*box);
      is_other = is_other || box->node.name() == "button" ||
                 (box->size() <= 2 && page_.class_of(*box).show(Cue::kNotTitleClass));
    }
    if (!is_link && !is_headed && !is_named) return 0;
    const Words words(text);
    const bool is_short = std::ranges::count(text, ' ') < 2;
    // "Quick view" is on every card, in whatever language.
    const bool is_repeated = repeats_.at(text) > (is_short ? 1U : 2U);
    const bool is_label = words.show(Cue::kBuy) || (text.size() < 25 && words.show(Cue::kSoldOut)) ||
                          unknown_price_words(spaced_words(text)).size() <= 3;
    return 4 * (int{is_link} + int{is_headed} + int{is_named}) + int{!is_short} - 6 * int{is_repeated} -
           6 * int{is_other} - 8 * int{is_label};
  }

  // The innermost elements that have both a price and a title. None holds another.
  std::vector<const Box*> find_cores() const {
    std::vector<const Box*> cores;
    for (const PriceTag& tag : tags_) {
      const auto around = page_.boxes_around(tag.begin);
      const auto core = std::ranges::find_if(around, [&](const Box* box) { return has_title(*box); });
      if (core != around.end() && (*core)->size() <= kWholeCardRunsMax) cores.push_back(*core);
    }
    // Boxes lie in the order in which they open, so one that holds others comes just before the first of them.
    std::ranges::sort(cores);
    std::vector<const Box*> innermost;
    for (std::size_t i = 0; i < cores.size(); ++i) {
      if (i + 1 == cores.size() || cores[i + 1]->begin >= cores[i]->end) innermost.push_back(cores[i]);
    }
    return innermost;
  }

  // A neighbour of the same make is another product, which shows no price.
  bool has_twin(const Box& box) const {
    for (const xml::Node sibling : box.node.parent().elements()) {
      const Box* other = page_.box_of(sibling);
      if (other == nullptr || other == &box || !has_title(*other) || sibling.name() != box.node.name()) continue;
      const std::string_view names = box.node.attribute("class");
      const std::string_view others = sibling.attribute("class");
      const bool is_item = !names.empty() || is_one_of(sibling.name(), {"li", "tr", "article", "a"});
      if (is_item && names.substr(0, names.find(' ')) == others.substr(0, others.find(' ')) &&
          2 * merits_[best_title(*other)] > merits_[best_title(box)] && other->size() * 3 > box.size()) {
        return true;
      }
    }
    return false;
  }

  // The card stays within the runs from `begin` to before `end`.
  const Box& widen(const Box& core, std::size_t begin, std::size_t end) const {
    const std::size_t heading = page_.heading_run().value_or(SIZE_MAX);
    const Box* card = &core;
    while (card != page_.boxes().data() && !is_one_of(card->node.name(), {"li", "article", "tr"})) {
      const Box& parent = page_.boxes()[card->parent];
      const bool is_too_wide = parent.begin < begin || parent.end > end || parent.size() > kWholeCardRunsMax ||
                               is_one_of(parent.node.name(), {"main", "body", "section", "aside"}) ||
                               (parent.holds(heading) && !card->holds(heading));
      if (is_too_wide || has_twin(*card)) break;
      card = &parent;
    }
    return *card;
  }

  std::size_t best_title(const Box& box) const {
    const auto merits = std::span(merits_).subspan(box.begin, box.size());
    return box.begin + static_cast<std::size_t>(std::ranges::max_element(merits) - merits.begin());
  }

  // A title may be split over several runs, as where the search's words are marked.
  std::string whole_title(std::size_t run, const Box& card) const {
    std::string title = page_.runs()[run].text;
    for (const Box* box : page_.boxes_around(run)) {
      const auto prices = std::ranges::subrange(is_price_.begin() + static_cast<std::ptrdiff_t>(box->begin),
                                                is_price_.begin() + static_cast<std::ptrdiff_t>(box->end));
      if (box == &card || box->size() > kCardTitleRunsMax || std::ranges::count(prices, true) > 0) break;
      title = page_.text_of(*box);
      const bool is_part =
          is_one_of(box->node.name(), {"span", "b", "strong", "em", "mark", "i"}) && !names_title(*box);
      if (!is_part) break;
    }
    return title;
  }

  Card describe(const Box& box) const {
    Card card{.box = &box, .title_run = best_title(box)};
    card.title = whole_title(card.title_run, box);
    card.link = link_around(page_, card.title_run);
    const bool is_shortened = card.title.ends_with("...") || card.title.ends_with("…");
    const std::string start(is_shortened ? trim(std::string_view(card.title).substr(0, card.title.size() - 3)) : "");
    box.node.walk([&](xml::Node node) {
      if (card.link.empty()) card.link = target_of(node);
      for (const char* name : {"title", "alt"}) {
        if (is_shortened && node.attribute(name).starts_with(start) && !node.attribute(name).ends_with("..."))
          card.title = node.attribute(name);
      }
      return true;
    });
    const auto first = std::ranges::lower_bound(tags_, box.begin, {}, &PriceTag::begin);
    card.tags = {first, std::ranges::lower_bound(tags_, box.end, {}, &PriceTag::begin)};
    return card;
  }

  const Outline& page_;
  const std::span<const PriceTag> tags_;
  std::unordered_map<std::string_view, std::size_t> repeats_;
  // For each run.
  std::vector<bool> is_price_;
  std::vector<int> merits_;
  std::vector<std::size_t> titles_before_;
};

}  // namespace

std::vector<Card> find_cards(const Outline& page, std::span<const PriceTag> tags) {
  return tags.empty() ? std::vector<Card>() : CardFinder(page, tags).find();
}

std::string_view link_around(const Outline& page, std::size_t run) {
  for (const Outline::Box* box : page.boxes_around(run)) {
    if (const std::string_view target = target_of(box->node); !target.empty()) return target;
  }
  return {};
}

}  // namespace pb::worker
