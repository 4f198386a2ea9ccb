#include "services/worker/feed/xml_format.h"

namespace pb::worker {

Cell XmlFormat::first_of(xml::Node parent, std::initializer_list<std::string_view> children) {
  for (const std::string_view name : children) {
    if (Cell cell = text_of(parent[name]); !cell.text.empty()) return cell;
  }
  return {};
}

std::unique_ptr<XmlFormat> xml_format_with_root(std::string_view root, const config::Retailer& retailer) {
  if (root == "BMECAT") return make_bmecat_format(retailer.terms.currency);
  if (root == "SHOP") return make_heureka_format();
  return root == "yml_catalog" ? make_yandex_format() : nullptr;
}

}  // namespace pb::worker
