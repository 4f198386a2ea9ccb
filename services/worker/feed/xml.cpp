#include <algorithm>

#include "services/worker/feed/formats.h"
#include "services/worker/feed/xml_format.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/xml_item.h"

namespace pb::worker {
namespace {

using Names = XmlFormat::Names;

bool is_usual_item(Names names) {
  return names.size() > 1 && is_one_of(to_lower(names.back()), {"item", "entry", "product", "offer", "article"});
}

// An XPath that only steps down by name, and so can be followed while the file streams by.
class PlainPath {
 public:
  explicit PlainPath(std::string_view expression) : text_(xml::without_prefixes(expression)) {
    const std::size_t start = std::min(text_.find_first_not_of("./"), text_.size());
    from_root_ = start == 1 && text_.starts_with('/');
    steps_ = split(std::string_view(text_).substr(start), '/');
  }

  bool is_plain() const {
    return std::ranges::all_of(steps_, [](std::string_view step) { return is_plain_name(step) && step != ".."; });
  }
  bool leads_to(Names names) const {
    return (from_root_ ? names.size() == steps_.size() : names.size() >= steps_.size()) &&
           std::ranges::equal(names.last(steps_.size()), steps_);
  }

 private:
  const std::string text_;
  std::vector<std::string_view> steps_;
  bool from_root_ = false;
};

bool looks_outside_items(const config::Mapping& mapping) {
  return std::ranges::any_of(mapping.paths(), [](const std::string& path) {
    return path.starts_with('/') || contains(path, "..") || contains(path, "::") || contains(path, "(/");
  });
}

// Reads the products of one XML file: those that `items` names, those of a standard, or those with a usual name.
class XmlFeed {
 public:
  explicit XmlFeed(OfferReader& offers)
      : offers_(offers), retailer_(offers.retailer()), tree_(retailer_), own_fields_(retailer_.mapping, {}, {}) {}

  void read(Stream& bytes) {
    const PlainPath plain(retailer_.items.value_or(""));
    if (retailer_.items && (!plain.is_plain() || looks_outside_items(retailer_.mapping))) {
      const xml::Document document = or_throw(xml::parse(bytes.reader(), retailer_.encoding));
      for (const xml::Node element : paths_[*retailer_.items].nodes(document.root())) add(element);
    } else {
      const auto wanted = [&](Names names) {
        if (names.size() == 2 && first_path_.empty()) first_path_ = '/' + join(names, "/");
        return retailer_.items ? plain.leads_to(names) : is_wanted(names);
      };
      or_throw(xml::for_each_element(bytes.reader(), retailer_.encoding, wanted, [&](xml::Node node) { add(node); }));
    }
    finish();
  }

 private:
  enum class Role : std::uint8_t { kItem, kProduct, kShared };

  bool is_wanted(Names names) {
    if (names.size() == 1) format_ = xml_format_with_root(names.front(), retailer_);
    const bool is_product = format_ && format_->is_product(names);
    role_ = is_product ? Role::kProduct : format_ && format_->is_shared(names) ? Role::kShared : Role::kItem;
    // Other feeds have a root called SHOP too.
    return role_ != Role::kItem || (!has_standard_products_ && is_usual_item(names));
  }

  void add(xml::Node element) {
    if (role_ == Role::kShared) return format_->read_shared(element);
    // Some feeds call the title <product>.
    if (!retailer_.items && element.elements().empty() && element.attributes().empty()) return;
    has_any_ = true;
    if (role_ == Role::kProduct) {
      fill_by_standard(element);
    } else {
      tree_.fill(XmlItem(element, paths_), record_);
    }
    record_.where = cat("line ", element.line());
    offers_.add(record_);
  }

  // The retailer's `fields` come before the standard's.
  void fill_by_standard(xml::Node element) {
    has_standard_products_ = true;
    offers_.assume_decimal_mark(format_->decimal_mark());
    Record standard;
    format_->read_product(element, standard);
    own_fields_.fill(XmlItem(element, paths_), record_);
    const config::Mapping& mapping = retailer_.mapping;
    for (const Field field : kFields) {
      const bool describes_price = field == Field::kTaxIncluded || field == Field::kNetPrice;
      if (!mapping.covers(field) && !(describes_price && mapping.covers(Field::kPrice)))
        record_[field] = std::move(standard[field]);
    }
    if (!mapping.covers(Field::kPriceBreaks) && !mapping.covers(Field::kPrice))
      record_.breaks = std::move(standard.breaks);
    if (!mapping.covers(Field::kShipping)) record_.shipping = std::move(standard.shipping);
  }

  void finish() {
    if (!has_any_) {
      throw SourceError(cat("it has no products; set `items` to their XPath",
                            first_path_.empty() ? "" : ", perhaps " + quote(first_path_)));
    }
    Notes& notes = offers_.notes();
    if (!has_standard_products_) {
      tree_.finish();
      notes.format = "XML";
      notes.mapping = tree_.description();
      notes.unread = tree_.unread();
      return;
    }
    notes.format = cat(format_->name(), ", XML");
    notes.mapping = own_fields_.describe();
    for (auto& line : format_->describe()) {
      if (!retailer_.mapping.covers(kFieldNames.find(line.first).value())) notes.mapping.push_back(std::move(line));
    }
  }

  OfferReader& offers_;
  const config::Retailer& retailer_;
  TreeReader tree_;
  const Layout own_fields_;
  PathCache paths_;
  // Null unless the root is that of a standard.
  std::unique_ptr<XmlFormat> format_;
  // Of the element that was last wanted.
  Role role_ = Role::kItem;
  Record record_;
  std::string first_path_;
  bool has_any_ = false;
  bool has_standard_products_ = false;
};

}  // namespace

void read_xml(Stream& bytes, OfferReader& offers) { XmlFeed(offers).read(bytes); }

}  // namespace pb::worker
