#include "services/worker/reading/table_body.h"

#include <algorithm>

#include "common/domain/offer/value_words.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {

TableBody::TableBody(const TableHeader& header, OfferReader& offers, std::string unit)
    : header_(header), format_(header.format()), offers_(offers), unit_(std::move(unit)) {
  if (format_ == nullptr) return;
  for (const std::string& path : format_->mapping.paths()) {
    if (!path.starts_with(kParentPrefix)) continue;
    if (const std::size_t at = header_.position(path); !has(inherited_, at)) inherited_.push_back(at);
  }
}

Cell TableBody::at(std::string_view path) const {
  auto known = positions_.find(path);
  if (known == positions_.end()) known = positions_.emplace(path, header_.position(path)).first;
  if (!path.starts_with(kParentPrefix)) return cell_at(*row_, known->second);
  const auto slot = static_cast<std::size_t>(std::ranges::find(inherited_, known->second) - inherited_.begin());
  return parent_ != nullptr && slot < parent_->cells.size() ? parent_->cells[slot] : Cell{};
}

void TableBody::add(const Row& row) {
  row_ = &row;
  const bool is_parent = format_ != nullptr && remember_if_parent();
  if (!find_parent()) {
    orphans_.push_back(row);
  } else if (is_parent && format_->variant) {
    yielding_.emplace_back(parent_, row);
  } else {
    fill_record();
    note_variant();
    emit();
  }
}

void TableBody::reject(const Row& row, std::string reason) {
  row_ = &row;
  find_parent();
  fill_record();
  offers_.notes().rejected.add(record_.where, std::move(reason),
                               tidy(clip(record_[Field::kTitle].text, kNameBytesMax)));
}

void TableBody::finish() {
  for (const Row& row : orphans_) {
    row_ = &row;
    find_parent();
    fill_record();
    note_variant();
    emit();
  }
  for (const auto& [parent, row] : yielding_) {
    if (parent != nullptr && parent->has_variants) continue;
    row_ = &row;
    find_parent();
    fill_record();
    emit();
  }
}

bool TableBody::remember_if_parent() {
  bool is_parent = false;
  for (const config::Rule& rule : format_->parent_keys) {
    const std::string key = evaluate(rule, *this).text;
    if (key.empty() || parents_.contains(key)) continue;
    Parent& parent = parents_[key];
    for (const std::size_t at : inherited_) parent.cells.push_back(cell_at(*row_, at));
    is_parent = true;
  }
  return is_parent;
}

// False if the row names a parent that has not been seen.
bool TableBody::find_parent() {
  parent_ = nullptr;
  if (format_ == nullptr || !format_->parent) return true;
  const std::string key = evaluate(format_->parent.value(), *this).text;
  if (const auto found = parents_.find(key); found != parents_.end()) parent_ = &found->second;
  return key.empty() || parent_ != nullptr;
}

void TableBody::note_variant() {
  if (parent_ != nullptr && format_->variant && !evaluate(*format_->variant, *this).text.empty())
    parent_->has_variants = true;
}

void TableBody::fill_record() {
  header_.layout().fill(*this, record_);
  record_.where = cat(unit_, ' ', row_->number);
}

void TableBody::emit() {
  const std::string& title = record_[Field::kTitle].text;
  if (title.size() < 16 && value_words(ValueWord::kTotal).hold(name_key(title))) {
    offers_.notes().rejected.add(record_.where, "it is a total, not a product");
    return;
  }
  offers_.add(record_);
}

}  // namespace pb::worker
