#include "services/lib/basket/basket_request.h"

#include <set>

#include "common/domain/basket/market.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/limits.h"
#include "services/lib/basket/list_file.h"

namespace pb::basket {
namespace {

using search::BadParameter;
using search::SearchOptions;
using Pairs = search::Parameters::Pairs;

// Reads searches with a list's settings.
class SearchReader {
 public:
  SearchReader(Pairs settings, const config::Search& defaults, const search::RetailerDirectory& directory, UtcTime time)
      : settings_(std::move(settings)), defaults_(defaults), directory_(directory), time_(time) {
    std::erase_if(settings_, [](const auto& each) { return is_one_of(each.first, {"max_retailers", "deadline_ms"}); });
  }

  Result<SearchOptions, BadParameter> read(const Wanted& wanted, const ListLine& line) const {
    Pairs pairs = settings_;
    pairs.insert(pairs.end(), {{"q", wanted.q}, {"gtin", wanted.gtin}, {"mpn", wanted.mpn}, {"brand", wanted.brand}});
    pairs.emplace_back("exclude", join(line.exclude, ","));
    if (line.amount) {
      pairs.emplace_back("sort", kSortNames[Sort::kMeasurePrice]);
      pairs.emplace_back("measure", kMeasureUnitNames[line.amount->unit]);
    }
    search::Parameters given(pairs, SearchOptions::kParameterNames);
    return SearchOptions::read(given, defaults_, directory_, time_);
  }

  // A fault's name is the path to it from the line.
  Result<std::vector<SearchOptions>, BadParameter> read_all(const ListLine& line) const {
    if (!units_wanted(line)) return BadParameter{"amount", "`amount` is too large or too small"};
    std::vector<SearchOptions> all;
    for (std::size_t product = 0; product <= line.alternates.size(); ++product) {
      auto options = read(product == 0 ? line.wanted : line.alternates[product - 1], line);
      if (!options && product > 0) options.error().name.insert(0, cat("alternates[", product - 1, "]."));
      if (!options) return options.error();
      all.push_back(std::move(*options));
    }
    return all;
  }

 private:
  Pairs settings_;
  const config::Search& defaults_;
  const search::RetailerDirectory& directory_;
  UtcTime time_;
};

// Clients such as curl send any body as a form unless they are told its type.
Result<ListWithSettings, BadParameter> read_body(std::string_view body, std::string_view content_type, bool& is_json) {
  const auto text = decode_text(body);
  is_json = contains(to_lower(content_type), "json") || (text && trim(*text).starts_with('{'));
  if (is_json) return read_list_json(text ? *text : body);
  auto list = read_list_file(body, content_type);
  if (!list) return BadParameter{"", list.error().message};
  return ListWithSettings{std::move(*list)};
}

BadParameter no_lines(const List& list) {
  const auto fault = std::ranges::find_if(list.skipped, &SkippedRow::is_fault);
  if (list.skipped.empty()) return {"", "the list is empty"};
  const SkippedRow& row = fault == list.skipped.end() ? list.skipped.back() : *fault;
  return {"",
          cat("the list has no line to price; row ", row.row, ", ", quote(row.text), ", is left out: ", row.reason)};
}

}  // namespace

Result<BasketRequest, BadParameter> BasketRequest::read(std::string_view body, std::string_view content_type,
                                                        const Pairs& settings, const config::Search& defaults,
                                                        const search::RetailerDirectory& directory, UtcTime time) {
  bool is_json = false;
  auto sent = read_body(body, content_type, is_json);
  if (!sent) return sent.error();
  BasketRequest request{.list = {.skipped = std::move(sent->list.skipped)}, .settings = std::move(sent->settings)};
  for (const auto& setting : settings) {
    std::erase_if(request.settings, [&](const auto& earlier) { return earlier.first == setting.first; });
    request.settings.push_back(setting);
  }
  search::Parameters given(request.settings, kSettingNames);
  if (const auto most = given.integer("max_retailers", 1, kRetailersMax)) request.max_retailers = *most;
  if (const auto deadline = given.integer("deadline_ms", 1, kBasketDeadlineMsMax)) request.deadline = Millis(*deadline);
  if (given.fault()) return *given.fault();
  const SearchReader reader(request.settings, defaults, directory, time);
  const auto trial = reader.read({.q = "anything"}, {});
  if (!trial) return trial.error();

  std::size_t search_count = 0;
  for (const ListLine& line : sent->list.lines) search_count += 1 + line.alternates.size();
  if (search_count * trial->retailers().size() > kBasketRequestsMax) {
    return BadParameter{"retailers",
                        cat(search_count, " products at ", trial->retailers().size(), " retailers need more than ",
                            kBasketRequestsMax, " requests; name fewer in `retailers`, or split the list")};
  }
  for (ListLine& line : sent->list.lines) {
    const std::size_t index = request.list.lines.size();
    auto options = reader.read_all(line);
    if (!options && is_json) {
      const std::string path = cat("lines[", index, "].", options.error().name);
      const std::string& detail = options.error().detail;
      return BadParameter{path, cat('`', path, detail.substr(detail.find('`', 1)))};
    }
    if (!options) {
      const std::string text = tidy(cat(line.wanted.q, ' ', line.wanted.mpn));
      request.list.skipped.push_back({line.row, std::string(clip(text, kNameBytesMax)), options.error().detail, true});
      continue;
    }
    for (std::size_t product = 0; product < options->size(); ++product)
      request.searches.push_back({index, product, std::move((*options)[product])});
    request.list.lines.push_back(std::move(line));
  }
  std::ranges::stable_sort(request.list.skipped, {}, &SkippedRow::row);
  if (request.searches.empty()) return no_lines(request.list);
  std::set<std::string_view> asked;
  for (const Search& search : request.searches)
    asked.insert(search.options.retailers().begin(), search.options.retailers().end());
  request.retailers.assign(asked.begin(), asked.end());
  return request;
}

}  // namespace pb::basket
