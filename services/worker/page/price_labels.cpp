#include "services/worker/page/price_labels.h"

#include <algorithm>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/price_choice.h"
#include "common/domain/money/price_words.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/page/label.h"

namespace pb::worker {
namespace {

constexpr std::size_t kLabelBytesMax = 90;
// An element with more runs than this, beside its amount, holds more than an amount and what describes it.
constexpr std::size_t kDescribingRunsMax = 5;
// Two amounts further apart than this are not two prices of one product.
constexpr std::size_t kRivalRunsMax = 10;
constexpr std::size_t kTaxRunsMax = 3;
constexpr std::int64_t kTaxPercentMax = 28;

// Finds the labels of one tag. A text between two amounts goes to the one with which it shares the smaller element.
class LabelReader {
 public:
  LabelReader(const Outline& page, const PriceContext& context, std::vector<PriceTag>& tags, std::size_t at)
      : page_(page),
        context_(context),
        tag_(tags[at]),
        previous_(at == 0 ? nullptr : &tags[at - 1]),
        next_(at + 1 == tags.size() ? nullptr : &tags[at + 1]) {}

  void read() {
    const auto chosen = choose_price(tag_.text, context_.currency);
    const auto money = only_money_in(tag_.text, context_.currency);
    // In "was €30, now €20" the words have been weighed already.
    const bool is_only_money = money || (chosen && chosen->amount.sign.empty());
    const Amount amount = money ? *money : is_only_money ? chosen->amount : Amount();
    const std::string_view start = trim(std::string_view(tag_.text).substr(0, tag_.text.find(amount.numeral)));
    const Label own_before(start.substr(0, start.size() - trailing_currency_sign(start, context_.currency).size()),
                           true);
    const Label own_after(amount.after, true);
    const Label near_before = label_before();
    const Label near_after = label_after();
    const bool before_is_mine = is_mine(tag_.begin - 1, previous_, near_before.text.ends_with(':'));
    const bool after_is_mine = is_mine(tag_.end, next_, near_after.text.starts_with('/'));

    take(role_by_label_before(own_before));
    take(role_by_label_after(own_after));
    if (!chosen) return take(PriceRole::kOther);
    if (!chosen->price.measure.empty()) take(PriceRole::kPerMeasure);
    if (before_is_mine) take(role_by_label_before(near_before));
    if (after_is_mine) {
      const PriceRole role = role_by_label_after(near_after);
      if (role == PriceRole::kPerMeasure && tag_.role == PriceRole::kPrice) tag_.measure = near_after.text;
      take(role);
    }
    tag_.payments = std::max({payments_in(own_after), after_is_mine ? payments_in(near_after) : 0,
                              before_is_mine ? payments_in(near_before) : 0});
    if (is_in_subscription_option() || is_followed_by_its_coupon()) take(PriceRole::kPerhapsConditional);

    tag_.tax_included = chosen->price.tax_included;
    for (const Label* label :
         {&own_before, &own_after, before_is_mine ? &near_before : nullptr, after_is_mine ? &near_after : nullptr}) {
      if (label != nullptr && !tag_.tax_included) tag_.tax_included = tax_by_label(*label);
    }
    // "From" may be a run of its own before the amount.
    if (near_before.has(PriceWord::kFrom) && !has_digit(near_before.text) && near_before.unknown_words() == 0)
      tag_.is_lowest_of_range = true;
    if (is_only_money) {
      const bool ends_element =
          near_after.words.size() > 1 && shared_box(tag_.end, tag_.begin).size() == tag_.end - tag_.begin + 1;
      const bool is_taken =
          previous_ != nullptr && previous_->end + 1 == tag_.begin &&
          shared_box(previous_->end, previous_->begin).size() < shared_box(previous_->end, tag_.begin).size();
      read_former(own_before.words.size() > 1 || is_taken ? own_before : near_before,
                  ends_element ? near_after : own_after);
    }
  }

 private:
  using Box = Outline::Box;

  // A sure label replaces a doubtful one, and otherwise the first holds.
  void take(PriceRole role) {
    if (role != PriceRole::kPrice && tag_.may_be_price()) tag_.role = role;
  }

  void read_former(const Label& before, const Label& after) {
    const auto leads = [&](Cue cue) { return before.leads_to_amount(cue_phrases(cue)); };
    tag_.is_called_current = before.leads_to_amount(price_words(PriceWord::kCurrent)) || leads(Cue::kNow);
    if (tag_.is_called_current && !leads(Cue::kFormer)) return;
    // In "20% off RRP" the amount that follows is the price.
    if (contains(before.text, "%")) return;
    const bool is_former = (leads(Cue::kFormer) && stray_words(before, Cue::kFormer) == 0) ||
                           (before.is_attached && before.has(Cue::kFormer)) ||
                           cue_phrases(Cue::kFormer).hold(name_key(after.words));
    if (is_former) tag_.is_former_by_class = false;
    tag_.is_former = tag_.is_former || is_former;
    tag_.is_called_regular = (leads(Cue::kRegular) || leads(Cue::kFormer)) && !before.has(PriceWord::kFrom);
  }

  // The smallest element that holds both runs.
  const Box& shared_box(std::size_t run, std::size_t other) const {
    const Box* box = &page_.boxes()[page_.runs()[run].box];
    while (!box->holds(other) && box != page_.boxes().data()) box = &page_.boxes()[box->parent];
    return *box;
  }

  // Whether the run beside this tag is not rather the label of the neighbour on its other side. Where the layout does
  // not tell, it goes to the lower amount, since a rate, a deposit and a net price are all below the price.
  bool is_mine(std::size_t run, const PriceTag* neighbour, bool points_here) const {
    if (neighbour == nullptr || (neighbour->end != run && neighbour->begin != run + 1)) return true;
    const std::size_t mine = shared_box(run, tag_.begin).size();
    const std::size_t theirs = shared_box(run, neighbour->begin).size();
    if (mine != theirs) return mine < theirs;
    const std::string& text = page_.runs()[run].text;
    if (text.ends_with(':') || text.starts_with('/')) return points_here;
    if (says_tax_is_included(text) == true) return tag_.amount > neighbour->amount;
    return tag_.amount <= neighbour->amount;
  }

  // A product's name or a button says nothing about the amount beside it.
  bool can_label(std::size_t run) const {
    if (run >= page_.runs().size() || page_.runs()[run].text.size() > kLabelBytesMax) return false;
    if ((previous_ != nullptr && run < previous_->end) || (next_ != nullptr && run >= next_->begin)) return false;
    for (const Box* box : page_.boxes_around(run)) {
      if (box->holds(tag_.begin)) break;
      const bool is_name = box->begin == page_.heading_run() || box->node.attribute("itemprop") == "name" ||
                           (box->node.name() == "a" && box->node.has_attribute("href"));
      if (is_name || is_one_of(box->node.name(), {"button", "input", "h1"})) return false;
    }
    return true;
  }

  // The run's text lies directly in an element that also holds the amount: "Save <b>€5</b>".
  bool flows_with_tag(std::size_t run) const {
    const Box& box = page_.boxes()[page_.runs()[run].box];
    return box.holds(tag_.begin) && box.size() <= tag_.end - tag_.begin + 2 * kDescribingRunsMax;
  }

  Label label_before() const {
    if (tag_.begin == 0 || !can_label(tag_.begin - 1)) return {};
    std::size_t run = tag_.begin - 1;
    std::string text = page_.runs()[run].text;
    // "<b>Member price</b>: " and "<b>12x</b> de " go on over two runs.
    if (run > 0 && (text == ":" || price_words(PriceWord::kLink).hold(name_key(text))) && can_label(run - 1) &&
        shared_box(run, run - 1).holds(tag_.begin) &&
        shared_box(run, run - 1).size() <= tag_.end - tag_.begin + kDescribingRunsMax) {
      text = cat(page_.runs()[run - 1].text, ' ', text);
    }
    const bool heads_row = std::ranges::any_of(page_.boxes_around(run), [&](const Box* box) {
      return box->end == tag_.begin && box->size() <= 2 && is_one_of(box->node.name(), {"dt", "th"});
    });
    return {text, heads_row || text.ends_with(':') || text.ends_with("：") || flows_with_tag(run)};
  }

  Label label_after() const {
    if (!can_label(tag_.end)) return {};
    const Box& box = shared_box(tag_.end, tag_.begin);
    std::string text = page_.runs()[tag_.end].text;
    const bool is_close = box.size() <= tag_.end - tag_.begin + kDescribingRunsMax;
    // "/" and "kg" may each have an element.
    if (text == "/" && can_label(tag_.end + 1)) text += page_.runs()[tag_.end + 1].text;
    if (!is_close && !text.starts_with('/') && !price_words(PriceWord::kPer).start(spaced_words(text)) &&
        !says_tax_is_included(text) && !Words(text).show(Cue::kBidCount)) {
      return {};
    }
    return {text, flows_with_tag(tag_.end)};
  }

  // In "$36 after $9 coupon" the label has an amount, and so is a tag itself.
  bool is_followed_by_its_coupon() const {
    if (next_ == nullptr || next_->begin != tag_.end) return false;
    const std::string words = spaced_words(next_->text);
    return price_words(PriceWord::kWith).start(words) && cue_phrases(Cue::kSaving).end(words);
  }

  // An element with this amount alone, whose other lines offer a subscription.
  bool is_in_subscription_option() const {
    const Box* option = nullptr;
    for (const Box* box : page_.boxes_around(tag_.begin)) {
      const bool has_other = (previous_ != nullptr && box->holds(previous_->begin) && !previous_->is_former) ||
                             (next_ != nullptr && box->holds(next_->begin) && !next_->is_former);
      if (has_other || box->size() > tag_.end - tag_.begin + kDescribingRunsMax + 1) break;
      option = box;
    }
    if (option == nullptr || option->size() == tag_.end - tag_.begin) return false;
    const Words words(page_.text_of(*option));
    return words.show(Cue::kSubscription) && !words.show(Cue::kPlainPrice);
  }

  const Outline& page_;
  const PriceContext& context_;
  PriceTag& tag_;
  const PriceTag* const previous_;
  const PriceTag* const next_;
};

std::size_t runs_between(const PriceTag& one, const PriceTag& other) {
  return std::max(one.begin, other.begin) - std::min(one.end, other.end);
}

// Tax rates are whole or half percents. A quarter more is left out, because that is also the price before "20% off".
bool differ_by_tax_rate(const Decimal& net, const Decimal& gross) {
  const Decimal halves = (gross * Decimal(200)).divided_by(net, 0);
  const Decimal gap = (net * halves).divided_by(Decimal(200), 4) - gross;
  const Decimal rounding = gross.to_integer() && net.to_integer() ? Decimal(1) : Decimal(1).shifted(2);
  return halves != Decimal(250) && gap < rounding && Decimal() - gap < rounding;
}

// Whether an amount that may be the price stands near tags[at] and passes the test.
template <typename Test>
bool has_rival(const std::vector<PriceTag>& tags, std::size_t at, const Test& test) {
  for (std::size_t i = at - std::min(at, kRivalRunsMax); i < std::min(tags.size(), at + kRivalRunsMax); ++i) {
    const PriceTag& other = tags[i];
    if (i != at && other.role == PriceRole::kPrice && !other.is_former &&
        runs_between(tags[at], other) <= kRivalRunsMax && test(other)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Amount> only_money_in(std::string_view folded, std::optional<Currency> currency) {
  std::vector<Amount> amounts = find_amounts(folded, currency).value_or(std::vector<Amount>());
  std::erase_if(amounts, [](const Amount& each) { return each.sign.empty(); });
  return amounts.size() == 1 ? std::optional(amounts.front()) : std::nullopt;
}

void read_labels(const Outline& page, const PriceContext& context, std::vector<PriceTag>& tags) {
  for (std::size_t at = 0; at < tags.size(); ++at) LabelReader(page, context, tags, at).read();
}

void settle_labels(std::vector<PriceTag>& tags) {
  for (std::size_t at = 0; at < tags.size(); ++at) {
    PriceTag& tag = tags[at];
    // "In 10x" follows both a whole price and a tenth of it. The payments may add up to more, for their interest.
    const auto is_whole = [&](const PriceTag& other) {
      const Decimal sum = tag.amount * Decimal(tag.payments);
      return other.amount * Decimal(20) <= sum * Decimal(21) && other.amount * Decimal(3) >= sum * Decimal(2);
    };
    if (tag.payments > 1 && has_rival(tags, at, is_whole)) tag.role = PriceRole::kInstalment;
    if (tag.is_in_doubt() && has_rival(tags, at, [&](const PriceTag& other) { return other.amount > tag.amount; }))
      tag.role = tag.role == PriceRole::kPerhapsOther ? PriceRole::kOther : PriceRole::kConditional;
  }
  for (std::size_t at = 0; at < tags.size(); ++at) {
    PriceTag& tag = tags[at];
    const auto replaces = [&](const PriceTag& other) {
      const bool is_net_of_it = other.tax_included == false && tag.tax_included != false;
      return other.amount < tag.amount && other.amount * Decimal(10) > tag.amount && !is_net_of_it &&
             runs_between(tag, other) <= kTaxRunsMax &&
             (tag.is_called_regular || (other.is_called_current && !tag.is_called_current && other.begin > tag.begin));
    };
    tag.is_former = tag.is_former || has_rival(tags, at, replaces);
  }
}

std::optional<PriceTag> with_tax(const std::vector<PriceTag>& tags, const Decimal& amount) {
  for (std::size_t at = 0; at < tags.size(); ++at) {
    if (tags[at].amount != amount || tags[at].tax_included == true) continue;
    for (const std::size_t next : {at - 1, at + 1}) {
      if (next >= tags.size()) continue;
      const PriceTag& other = tags[next];
      const bool is_labelled = tags[at].tax_included == false
                                   ? other.tax_included != false && (!other.is_former || other.is_former_by_class)
                                   : other.tax_included == true && !other.is_former && other.begin > tags[at].begin &&
                                         differ_by_tax_rate(amount, other.amount);
      const bool adds_tax =
          other.amount > amount && other.amount * Decimal(100) <= amount * Decimal(100 + kTaxPercentMax);
      if (is_labelled && adds_tax && other.may_be_price() && runs_between(tags[at], other) <= kTaxRunsMax) return other;
    }
  }
  return std::nullopt;
}

}  // namespace pb::worker
