#pragma once

#include <functional>
#include <vector>

#include "common/domain/offer/column_words.h"
#include "services/worker/reading/column_choice.h"

namespace pb::worker {

// A column with the forms of its name that word lists are compared with.
struct NamedColumn : Column {
  // As name_key() writes it: whole, and without a remark in brackets.
  std::string key;
  std::string short_key;
  // As heading_words() writes it.
  std::string words;

  bool is_called(const Phrases& names) const { return names.hold(key) || names.hold(short_key); }
};

// The columns that no field reads yet, while choose_columns() hands them out.
class SpareColumns {
 public:
  using Test = std::function<bool(const NamedColumn&)>;

  SpareColumns(ColumnChoice& choice, const std::vector<Column>& columns);

  const WordLists& words() const { return words_; }
  config::Mapping& mapping() { return choice_.mapping; }
  ColumnChoice& choice() { return choice_; }

  // The spare columns that pass, in their order. The pointers stay valid.
  std::vector<const NamedColumn*> find(const Test& test) const;
  // Those with one of the names, the surest name first.
  std::vector<const NamedColumn*> find(const Phrases& names, std::string_view own_name = {}) const;

  void take(const NamedColumn& column);
  // Takes the column, and reads the field from it.
  void assign(Field field, const NamedColumn& column);
  // Takes the column, and tells the user that `field` could read it.
  void report(const NamedColumn& column, Field field);

 private:
  ColumnChoice& choice_;
  const WordLists& words_;
  std::vector<NamedColumn> columns_;
  std::vector<bool> is_taken_;
};

// Chooses the price, and what changes it: sales, breaks, tax and discounts.
void choose_price_columns(SpareColumns& spare, const ColumnOptions& options);

}  // namespace pb::worker
