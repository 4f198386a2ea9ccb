#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/money/price_words.h"
#include "services/worker/page/price_tags.h"

// What the words beside an amount say of it. price_labels.h finds those words on a page.
namespace pb::worker {

// The text on one side of an amount, for one thread.
class Label {
 public:
  Label() = default;
  Label(std::string_view written, bool attached);

  bool has(Cue cue) const { return cue_phrases(cue).found_in(words); }
  bool has(PriceWord word) const { return price_words(word).found_in(words); }
  // Whether only words such as "price", "of" or "from" stand between one of the phrases and the label's end.
  bool leads_to_amount(const Phrases& phrases) const;
  // How many of its words are in no list of the words that stand beside prices.
  std::size_t unknown_words() const;

  std::string text;
  // As spaced_words() gives them.
  std::string words = " ";
  // It is in one sentence with the amount, or tied to it by a colon or a table's row.
  bool is_attached = false;

 private:
  // The length of `words` without the fillers at their end.
  std::size_t telling_bytes_ = 1;
  mutable std::optional<std::size_t> unknown_words_;
};

PriceRole role_by_label_before(const Label& label);
PriceRole role_by_label_after(const Label& label);

// Whether the amount includes tax; nothing if the label does not say.
std::optional<bool> tax_by_label(const Label& label);

// The number in "12x", "em 10 x de" or "× 4"; 0 if the label has none.
std::int64_t payments_in(const Label& label);

// The words of a label in an element of its own that neither the cue nor any list explains. "Cargo Pant" and "Watch
// with Heart Rate" end like labels, but are the names of products.
std::size_t stray_words(const Label& label, Cue cue);

}  // namespace pb::worker
