#include "services/worker/reading/tree_reader.h"

#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kLayoutsKeptMax = 500;
constexpr std::size_t kDescriptionLinesMax = 100;

}  // namespace

const Layout& TreeReader::layout_of(const TreeItem& item) {
  const std::uint64_t shape = item.shape();
  if (const auto known = layouts_.find(shape); known != layouts_.end()) return known->second;
  if (layouts_.size() == kLayoutsKeptMax) layouts_.clear();
  const std::vector<Column> columns = item.columns();
  const Layout& layout =
      layouts_.try_emplace(shape, retailer_.mapping, columns, ColumnOptions::of(retailer_.terms)).first->second;
  const bool is_complete = layout.has_title() && layout.has_price();
  any_complete_ = any_complete_ || is_complete;
  if (!is_complete && complaint_.empty()) complaint_ = layout.complaint(columns);
  for (auto& line : layout.describe()) {
    if (description_.size() < kDescriptionLinesMax && !has(description_, line)) description_.push_back(std::move(line));
  }
  for (const UnreadColumn& column : layout.unread()) {
    if (unread_.size() < kDescriptionLinesMax && !has(unread_, column)) unread_.push_back(column);
  }
  return layout;
}

void TreeReader::fill(const TreeItem& item, Record& record) {
  const Layout& layout = layout_of(item);
  if (!layout.doubt().empty()) throw SourceError(layout.doubt());
  layout.fill(item, record);
}

void TreeReader::finish() const {
  if (!any_complete_ && !complaint_.empty()) throw SourceError(complaint_);
}

}  // namespace pb::worker
