#pragma once

#include <functional>

#include "common/config/config.h"
#include "common/domain/offer/query.h"
#include "common/domain/ranking/buyer_options.h"
#include "common/infra/base/result.h"
#include "services/lib/search/parameters.h"
#include "services/lib/search/retailer_directory.h"

namespace pb::ranking {
struct JudgedReply;
}  // namespace pb::ranking

namespace pb::search {

// All that one search asks for, with the settings' defaults filled in. It can only be made by read(), so it is valid.
class SearchOptions {
 public:
  static constexpr auto kParameterNames =
      std::to_array<std::string_view>({"q",         "gtin",        "mpn",
                                       "brand",     "quantity",    "currency",
                                       "country",   "condition",   "exclude_caveats",
                                       "retailers", "deadline_ms", "max_age_s",
                                       "prices",    "exclude",     "brands",
                                       "category",  "contents",    "exact",
                                       "sort",      "measure",     "min_total",
                                       "max_total", "shipping",    "url"});

  // `time` is when sales must run. Any earlier fault of `given` is returned too.
  static Result<SearchOptions, BadParameter> read(Parameters& given, const config::Search& settings,
                                                  const RetailerDirectory& directory, UtcTime time);

  const Query& query() const { return query_; }
  const ranking::BuyerOptions& buyer() const { return buyer_; }
  // Sorted.
  const std::vector<std::string>& retailers() const { return retailers_; }
  // Of a search by `url`: the index in retailers() of the one that reads the page.
  std::optional<std::size_t> link_reader() const { return link_reader_; }
  Millis deadline() const { return deadline_; }
  std::optional<Seconds> max_age() const { return max_age_; }

  bool is_background() const { return is_background_; }

  // The same search as background work, such as a list's line or a watch's check. It waits behind other searches at
  // the broker, so it may be given a longer deadline than `search.max_deadline_ms`.
  SearchOptions in_background(Millis deadline) const;
  // The same search of just these of its retailers, which must be sorted.
  SearchOptions asking_only(std::vector<std::string> retailers) const;
  // The same search, with each reply passed to `cut` once it is judged. So many open searches need little memory.
  using CutReply = std::function<void(ranking::JudgedReply&)>;
  SearchOptions cutting_replies(CutReply cut) const;
  // It may be empty.
  const CutReply& cut_reply() const { return cut_reply_; }
  // Takes the condition that `q` names, as in "used kettle", unless the search states one.
  void default_condition_to(Condition condition);
  // Turns a search by `url` into one for the product that its page offers.
  void look_for(const Offer& offer);

 private:
  SearchOptions() = default;

  Query query_;
  ranking::BuyerOptions buyer_;
  std::vector<std::string> retailers_;
  std::optional<std::size_t> link_reader_;
  Millis deadline_{0};
  std::optional<Seconds> max_age_;
  CutReply cut_reply_;
  bool condition_given_ = false;
  bool is_background_ = false;
};

}  // namespace pb::search
