#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/config/retailer.h"
#include "services/worker/reading/layout.h"
#include "services/worker/reading/notes.h"

namespace pb::worker {

// A JSON value or XML element. Unlike rows, each has names of its own.
class TreeItem : public Item {
 public:
  virtual std::vector<Column> columns() const = 0;
  // Equal for items with the same columns, and quicker to find out.
  virtual std::uint64_t shape() const = 0;
};

// Sorts the items of one retailer into records. For one thread at a time.
class TreeReader {
 public:
  explicit TreeReader(const config::Retailer& retailer) : retailer_(retailer) {}

  // Throws if several of the item's names could be the price.
  void fill(const TreeItem& item, Record& record);
  // Throws if items were read, and none had both a title and a price.
  void finish() const;
  const std::vector<std::pair<std::string, std::string>>& description() const { return description_; }
  const std::vector<UnreadColumn>& unread() const { return unread_; }

 private:
  const Layout& layout_of(const TreeItem& item);

  const config::Retailer& retailer_;
  std::unordered_map<std::uint64_t, Layout> layouts_;
  std::vector<std::pair<std::string, std::string>> description_;
  std::vector<UnreadColumn> unread_;
  std::string complaint_;
  bool any_complete_ = false;
};

}  // namespace pb::worker
