#pragma once

#include <map>
#include <string>

#include "common/infra/xml/xml.h"
#include "services/worker/reading/tree_reader.h"

namespace pb::worker {

// Compiles each XPath once. For one thread at a time.
class PathCache {
 public:
  // Throws for an expression that is not valid.
  const xml::Path& operator[](std::string_view expression);

 private:
  std::map<std::string, xml::Path, std::less<>> paths_;
};

// Paths are XPaths that start at the element.
class XmlItem : public TreeItem {
 public:
  XmlItem(xml::Node element, PathCache& paths) : element_(element), paths_(paths) {}

  Cell at(std::string_view path) const override;
  void for_each(std::string_view path, const std::function<void(const Item&)>& visit) const override;
  void read_rates(const Column& column, std::vector<Record::Listed>& rates) const override;
  std::vector<Column> columns() const override;
  std::uint64_t shape() const override;

 private:
  xml::Node element_;
  PathCache& paths_;
};

}  // namespace pb::worker
