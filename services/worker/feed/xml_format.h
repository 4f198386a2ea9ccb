#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/config/retailer.h"
#include "common/infra/xml/xml.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// A standard for XML feeds that says more than the names of its elements show. One is made for each file, and is given
// the file's elements in their order.
class XmlFormat {
 public:
  // An element's name, after those of its ancestors.
  using Names = std::span<const std::string>;

  XmlFormat() = default;
  XmlFormat(const XmlFormat&) = delete;
  XmlFormat& operator=(const XmlFormat&) = delete;
  virtual ~XmlFormat() = default;

  virtual std::string_view name() const = 0;
  // The one that the standard prescribes; 0 if none.
  virtual char decimal_mark() const { return '.'; }
  // The main fields, with what they are read from.
  virtual std::vector<std::pair<std::string, std::string>> describe() const = 0;

  virtual bool is_product(Names names) const = 0;
  // Whether the element says something about all products, as a default currency does.
  virtual bool is_shared(Names /*names*/) const { return false; }
  virtual void read_shared(xml::Node /*element*/) {}
  // Sets the fields of an empty record.
  virtual void read_product(xml::Node product, Record& record) const = 0;

 protected:
  static Cell text_of(xml::Node node) { return {std::string(trim(node.text()))}; }
  // The text of the first of these children that has one.
  static Cell first_of(xml::Node parent, std::initializer_list<std::string_view> children);
};

// Null if no standard has a root of that name.
std::unique_ptr<XmlFormat> xml_format_with_root(std::string_view root, const config::Retailer& retailer);

std::unique_ptr<XmlFormat> make_bmecat_format(std::optional<Currency> wanted);
std::unique_ptr<XmlFormat> make_heureka_format();
std::unique_ptr<XmlFormat> make_yandex_format();

}  // namespace pb::worker
