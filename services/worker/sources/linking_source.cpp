#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

// A parameter that the link has already is replaced, and a fragment stays last.
std::string with_parameters(std::string_view url, const http::Pairs& added) {
  if (added.empty()) return std::string(url);
  const std::string_view fragment = url.substr(std::min(url.find('#'), url.size()));
  url.remove_suffix(fragment.size());
  const std::size_t mark = std::min(url.find('?'), url.size());
  std::vector<std::string> parameters;
  for (const std::string_view old : split_any(url.substr(std::min(mark + 1, url.size())), "&")) {
    const std::string name = http::percent_decode(old.substr(0, old.find('=')));
    if (std::ranges::find(added, name, &http::Pairs::value_type::first) == added.end()) parameters.emplace_back(old);
  }
  for (const auto& [name, value] : added)
    parameters.push_back(cat(http::percent_encode(name), '=', http::percent_encode(value)));
  return cat(url.substr(0, mark), '?', join(parameters, "&"), fragment);
}

// Applies a retailer's `link_params` and `link` to the offers of a source of any kind.
class LinkingSource final : public Source {
 public:
  LinkingSource(const config::Retailer& retailer, std::unique_ptr<Source> inner)
      : retailer_(retailer), inner_(std::move(inner)) {}

  Task<SourceReport> read(SourceRequest& call) override {
    call.sink = [this, sink = std::move(call.sink)](Offer&& offer) {
      if (!offer.url.empty()) rewrite(offer.url);
      sink(std::move(offer));
    };
    return inner_->read(call);
  }

  bool has_changed() override { return inner_->has_changed(); }

 private:
  void rewrite(std::string& url) const {
    std::string link = with_parameters(url, retailer_.link_parameters);
    if (!retailer_.link_template.empty())
      link = replace_all(retailer_.link_template, "{url}", http::percent_encode(link));
    // A link that earns nothing is better than none.
    if (link.size() <= kUrlBytesMax) url = std::move(link);
  }

  const config::Retailer& retailer_;
  const std::unique_ptr<Source> inner_;
};

}  // namespace

std::unique_ptr<Source> with_own_links(const config::Retailer& retailer, std::unique_ptr<Source> source) {
  if (retailer.link_parameters.empty() && retailer.link_template.empty()) return source;
  return std::make_unique<LinkingSource>(retailer, std::move(source));
}

}  // namespace pb::worker
