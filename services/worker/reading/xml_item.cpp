#include "services/worker/reading/xml_item.h"

#include <algorithm>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

bool is_child_name(std::string_view path) {
  return !path.empty() && is_letter(path.front()) &&
         std::ranges::all_of(path, [](char c) { return is_alphanumeric(c) || c == '_' || c == '-'; });
}

Cell cell_of(std::string_view text) { return {std::string(trim(text))}; }

}  // namespace

const xml::Path& PathCache::operator[](std::string_view expression) {
  const auto known = paths_.find(expression);
  return known != paths_.end() ? known->second
                               : paths_.emplace(expression, or_throw(xml::Path::compile(expression))).first->second;
}

Cell XmlItem::at(std::string_view path) const {
  if (!is_child_name(path)) return cell_of(paths_[path].first(element_).second);
  // Atom's link has its address in an attribute, and may stand beside Google's of the same name.
  for (xml::Node child = element_.first_child(); child; child = child.next_sibling()) {
    if (child.name() != path) continue;
    Cell cell = cell_of(child.text());
    if (cell.text.empty() && is_one_of(child.attribute("rel"), {"", "alternate"}))
      cell = cell_of(child.attribute("href"));
    if (!cell.text.empty()) return cell;
  }
  return {};
}

void XmlItem::for_each(std::string_view path, const std::function<void(const Item&)>& visit) const {
  for (const xml::Node element : paths_[path].nodes(element_)) visit(XmlItem(element, paths_));
}

void XmlItem::read_rates(const Column& column, std::vector<Record::Listed>& rates) const {
  if (column.path.starts_with('@')) return Item::read_rates(column, rates);
  for (const xml::Node rate : element_.elements()) {
    if (rate.name() != column.name) continue;
    if (rate.elements().empty()) {
      add_rates(rates, cell_of(rate.text()));
    } else {
      rates.push_back(rate_from_members([&](std::string_view name) { return cell_of(rate[name].text()); }));
    }
  }
}

std::vector<Column> XmlItem::columns() const {
  std::vector<Column> columns;
  const auto add = [&](std::string_view name, std::string path) {
    if (columns.size() < kColumnsMax && std::ranges::find(columns, path, &Column::path) == columns.end()) {
      columns.push_back({std::string(name), std::move(path)});
    }
  };
  for (const xml::Node child : element_.elements()) {
    add(child.name(), std::string(child.name()));
    if (to_lower(child.name()) == "price" && child.has_attribute("currency"))
      add("currency", cat(child.name(), "/@currency"));
  }
  for (const xml::Node attribute : element_.attributes()) add(attribute.name(), cat('@', attribute.name()));
  return columns;
}

std::uint64_t XmlItem::shape() const {
  std::uint64_t shape = 0;
  for (xml::Node child = element_.first_child(); child; child = child.next_sibling()) {
    if (child.is_element()) shape = shape * 31 + stable_hash(child.name()) + (child.has_attribute("currency") ? 1 : 0);
  }
  for (const xml::Node attribute : element_.attributes()) shape = shape * 37 + stable_hash(attribute.name());
  return shape;
}

}  // namespace pb::worker
