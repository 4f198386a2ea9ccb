#include <algorithm>

#include "services/worker/feed/formats.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/xml_item.h"

namespace pb::worker {
namespace {

using Names = std::span<const std::string>;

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

}  // namespace

void read_xml(Stream& bytes, OfferReader& offers) {
  const config::Retailer& retailer = offers.retailer();
  TreeReader tree(retailer);
  PathCache paths;
  Record record;
  bool any = false;
  const auto add = [&](xml::Node element) {
    // Some feeds call the title <product>.
    if (!retailer.items && element.elements().empty() && element.attributes().empty()) return;
    any = true;
    tree.fill(XmlItem(element, paths), record);
    record.where = cat("line ", element.line());
    offers.add(record);
  };

  const PlainPath plain(retailer.items.value_or(""));
  std::string first_path;
  if (retailer.items && (!plain.is_plain() || looks_outside_items(retailer.mapping))) {
    const xml::Document document = or_throw(xml::parse(bytes.reader(), retailer.encoding));
    std::ranges::for_each(paths[*retailer.items].nodes(document.root()), add);
  } else {
    const auto wanted = [&](Names names) {
      if (names.size() == 2 && first_path.empty()) first_path = '/' + join(names, "/");
      return retailer.items ? plain.leads_to(names) : is_usual_item(names);
    };
    or_throw(xml::for_each_element(bytes.reader(), retailer.encoding, wanted, add));
  }
  if (!any) {
    throw SourceError(cat("it has no products; set `items` to their XPath",
                          first_path.empty() ? "" : ", perhaps " + quote(first_path)));
  }
  tree.finish();
  offers.notes().format = "XML";
  offers.notes().mapping = tree.description();
}

}  // namespace pb::worker
