#include "services/worker/page/price_tags.h"

#include <algorithm>
#include <functional>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/price_choice.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/page/price_labels.h"

namespace pb::worker {
namespace {

constexpr std::size_t kTagBytesMax = 70;
// An element with more runs than this says nothing about any one amount in it.
constexpr std::size_t kTagRunsMax = 6;
constexpr std::string_view kDigits = "0123456789";

// Only money is written as "499:-" or "49,-", and shops that write so often leave the currency out.
bool has_dash_for_cents(std::string_view folded) {
  const std::string_view after = folded.substr(folded.find_last_of(kDigits) + 1);
  return after.starts_with(":-") || after.starts_with(",-") || after.starts_with(".-");
}

class TagFinder {
 public:
  TagFinder(const Outline& page, std::size_t begin, std::size_t end, const PriceContext& context)
      : page_(page), begin_(begin), end_(end), context_(context) {
    // Only to tell whether the text is an amount at all.
    if (!context_.currency) context_.currency = kEuro;
  }

  std::vector<PriceTag> find(bool any_number) {
    std::vector<PriceTag> tags;
    for (std::size_t run = begin_; run < end_; ++run) {
      if (page_.runs()[run].text.size() > kTagBytesMax || !has_digit(text(run))) continue;
      PriceTag tag = assemble(run, tags.empty() ? begin_ : tags.back().end);
      if (!(tag.has_sign || any_number || has_price_class(run)) || !read_amount(tag)) continue;
      tag.is_former = is_struck_through(run);
      tag.is_former_by_class = !tag.is_former && has_former_class(tag, run);
      tag.is_former = tag.is_former || tag.is_former_by_class;
      run = tag.end - 1;
      tags.push_back(std::move(tag));
    }
    read_labels(page_, context_, tags);
    return tags;
  }

 private:
  std::string text(std::size_t run) const {
    return run < end_ ? tidy(fold(clip(page_.runs()[run].text, kTagBytesMax + 1))) : "";
  }

  bool is_sign(std::string_view word) const {
    word = word.substr(0, word.find_last_not_of(".* ") + 1);
    return !word.empty() &&
           word.size() - trailing_currency_sign(word, context_.currency).size() <= (word.ends_with('$') ? 3U : 0U);
  }

  bool has_sign(std::string_view folded) const {
    const std::string_view before = folded.substr(0, folded.find_first_of(kDigits));
    std::string_view after = folded.substr(folded.find_last_of(kDigits) + 1);
    after.remove_prefix(std::min(after.find_first_not_of(" ,.-"), after.size()));
    return contains(folded, "€") || !leading_currency_sign(after, context_.currency).empty() ||
           !trailing_currency_sign(before.substr(0, before.find_last_not_of(" .") + 1), context_.currency).empty();
  }

  bool are_neighbours(std::size_t run, std::size_t other) const {
    return other < end_ &&
           std::ranges::any_of(
               page_.boxes_around(run),
               [&](const Outline::Box* box) { return box->holds(other) && box->size() <= kTagRunsMax + 2; });
  }

  // Cents that are set apart: "42" "95", "42," "95 €", "42" "." "95", "42€" "95".
  void add_cents(PriceTag& tag, std::size_t run) const {
    const std::string_view whole = std::string_view(tag.text).substr(0, tag.text.find_last_of(kDigits) + 1);
    const std::string tail(trim(std::string_view(tag.text).substr(whole.size())));
    const bool has_cents = whole.size() > 2 && contains(".,", whole.substr(whole.size() - 3, 1));
    if (has_cents || !(is_one_of(tail, {"", ".", ","}) || is_sign(tail))) return;
    const std::size_t next = tag.end + (is_one_of(text(tag.end), {".", ",", "€"}) ? 1 : 0);
    std::string cents = text(next);
    if (cents.starts_with('.') || cents.starts_with(',')) cents.erase(0, 1);
    if (cents.starts_with("€")) cents = cat(cents.substr(3), "€");
    if (cents.size() < 2 || !all_digits(cents.substr(0, 2)) || !are_neighbours(run, next)) return;
    if (const std::string_view rest = trim(std::string_view(cents).substr(2));
        !is_one_of(rest, {"", "*"}) && !is_sign(rest))
      return;
    tag.text =
        cat(whole, contains(whole, ".") ? ',' : '.', cents, is_sign(tail) ? tail : "", text(tag.end) == "€" ? "€" : "");
    tag.end = next + 1;
  }

  PriceTag assemble(std::size_t run, std::size_t first_free) const {
    PriceTag tag{.text = text(run), .begin = run, .end = run + 1};
    add_cents(tag, run);
    if (!has_sign(tag.text) && run > first_free && is_sign(text(run - 1)) && are_neighbours(run, run - 1)) {
      tag.text = cat(text(--tag.begin), ' ', tag.text);
    }
    if (!has_sign(tag.text) && is_sign(text(tag.end)) && are_neighbours(run, tag.end))
      tag.text += ' ' + text(tag.end++);
    tag.has_sign = has_sign(tag.text) || has_dash_for_cents(tag.text);
    return tag;
  }

  bool read_amount(PriceTag& tag) const {
    MarkEvidence unused;
    auto price = read_price(tag.text, context_, unused);
    if (const std::size_t dash = tag.text.find('-');
        !price && dash != std::string::npos && has_digit(tag.text.substr(dash))) {
      tag.text.resize(dash);
      tag.is_lowest_of_range = true;
      price = read_price(tag.text, context_, unused);
    }
    // "€12 per month" is no price, but the page's markup may state it as one.
    if (const auto money = price ? std::nullopt : only_money_in(tag.text, context_.currency);
        money && !money->value && !choose_price(tag.text, context_.currency)) {
      price = read_price(cat(money->numeral, ' ', money->sign), context_, unused);
    }
    if (price) tag.amount = price->money.amount;
    return tag.amount.is_positive();
  }

  template <typename Test>
  bool any_close_box(std::size_t run, const Test& test) const {
    return std::ranges::any_of(page_.boxes_around(run),
                               [&](const Outline::Box* box) { return box->size() <= kTagRunsMax && test(*box); });
  }

  bool has_price_class(std::size_t run) const {
    return any_close_box(
        run, [&](const Outline::Box& box) { return box.size() <= 3 && page_.class_of(box).show(Cue::kPriceClass); });
  }

  // A class counts only on an element that holds no other amount: "price has-old-price" may wrap both.
  bool holds_only(const Outline::Box& box, const PriceTag& tag) const {
    for (std::size_t run = box.begin; run < box.end; ++run) {
      if ((run < tag.begin || run >= tag.end) && has_digit(page_.runs()[run].text) &&
          !contains(page_.runs()[run].text, "%"))
        return false;
    }
    return true;
  }

  bool has_former_class(const PriceTag& tag, std::size_t run) const {
    return any_close_box(run, [&](const Outline::Box& box) {
      return page_.class_of(box).show(Cue::kFormerClass) && holds_only(box, tag);
    });
  }

  bool is_struck_through(std::size_t run) const {
    return any_close_box(run, [&](const Outline::Box& box) {
      return is_one_of(box.node.name(), {"del", "s", "strike"}) ||
             contains(box.node.attribute("style"), "line-through") || box.node.attribute("data-a-strike") == "true";
    });
  }

  const Outline& page_;
  const std::size_t begin_;
  const std::size_t end_;
  PriceContext context_;
};

}  // namespace

std::vector<PriceTag> find_price_tags(const Outline& page, std::size_t begin, std::size_t end,
                                      const PriceContext& context) {
  return TagFinder(page, begin, end, context).find(false);
}

std::string price_text_of(const Outline& page, xml::Node element, const PriceContext& context) {
  const Outline::Box* box = page.box_of(element);
  if (box == nullptr) return element.text();
  std::vector<PriceTag> tags = TagFinder(page, box->begin, box->end, context).find(true);
  if (tags.empty()) return page.text_of(*box);
  settle_labels(tags);
  std::erase_if(tags, [](const PriceTag& tag) { return tag.is_former; });
  if (std::ranges::any_of(tags, &PriceTag::may_be_price)) std::erase_if(tags, std::not_fn(&PriceTag::may_be_price));
  std::string text;
  for (const PriceTag& tag : tags)
    text += cat(text.empty() ? "" : " | ", tag.is_lowest_of_range ? "from " : "", tag.text);
  return text;
}

}  // namespace pb::worker
