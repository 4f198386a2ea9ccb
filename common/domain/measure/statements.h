#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "common/domain/measure/tokens.h"

// Finds each place where a title states a weight, volume, length or count. contents.cpp decides what they add up to.
namespace pb::measure {

// "500 g", or "4 x 145 g".
struct Amount {
  // Of one item, in the unit's base.
  Decimal each;
  const Unit* unit = nullptr;
  std::int64_t items = 1;
  // Where its number stands among the tokens.
  int at = 0;
  // The multiplier comes last, as in "250 ml x4".
  bool items_follow = false;
  // "330 ml each"
  bool said_of_each = false;
  // "20 g protein"
  bool before_nutrient = false;
};

struct Count {
  enum class Form : std::uint8_t {
    kPackOf,      // "pack of 6"
    kContainers,  // "6 bottles"
    kPack,        // "6 pack"
    kTimes,       // "x6"
    kPieces,      // "6 sausages"
  };
  std::int64_t number = 1;
  Form form = Form::kPieces;
  int at = 0;
};

template <typename Item>
class Few {
 public:
  // False if there is no room.
  bool add(const Item& item) {
    if (size_ == items_.size()) return false;
    items_[size_++] = item;
    return true;
  }
  std::span<const Item> all() const { return {items_.data(), size_}; }

 private:
  std::array<Item, 4> items_;
  std::size_t size_ = 0;
};

struct Statements {
  Few<Amount> amounts;
  Few<Count> counts;
  // It states contents that cannot be pinned down, such as a range, or too many of them.
  bool unclear = false;
};

struct Context {
  // The text is known to state contents, so nothing in it is a model number or a rating.
  bool is_contents = false;
  // A pint is the American one.
  bool american = false;
};

Statements find_statements(const Tokens& tokens, Context context);

}  // namespace pb::measure
