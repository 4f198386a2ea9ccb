#pragma once

#include "common/infra/json/json.h"
#include "services/worker/reading/tree_reader.h"

namespace pb::worker {

// Paths are JSON Pointers. They are tried on the variant, then on the item, unless they start with "variant:",
// "item:" or "reply:".
class JsonItem final : public TreeItem {
 public:
  explicit JsonItem(json::Value item, json::Value reply = {}, json::Value variant = {})
      : item_(item), reply_(reply), variant_(variant) {}

  Cell at(std::string_view path) const override;
  bool affirms(std::string_view path) const override;
  void for_each(std::string_view path, const std::function<void(const Item&)>& visit) const override;
  void read_rates(const Column& column, std::vector<Record::Listed>& rates) const override;
  std::vector<Column> columns() const override;
  std::uint64_t shape() const override;

 private:
  json::Value find(std::string_view path) const;

  json::Value item_;
  json::Value reply_;
  json::Value variant_;
};

}  // namespace pb::worker
