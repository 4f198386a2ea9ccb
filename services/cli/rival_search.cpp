#include "services/cli/rival_search.h"

#include <deque>
#include <numeric>
#include <thread>

#include "common/infra/base/text.h"
#include "services/cli/api_client.h"

namespace pb::cli {
namespace {

// Calls start small, as a retailer with a tight quota can answer only a few in one deadline.
constexpr std::size_t kFirstCallSize = 25;
constexpr std::size_t kCallSizeMax = 200;
// A retailer that asks for a longer wait, or answers nothing in so many calls in a row, is left out from then on.
constexpr Seconds kRetailerWaitMax = 5min;
constexpr int kSilentCallsMax = 3;
constexpr int kTriesPerProductMax = 8;
// The front end may be restarting.
constexpr int kFailedCallsMax = 5;

json::Document parse_answer(const std::string& body, std::string_view list) {
  auto document = json::parse(body);
  if (!document || !document->root()[list].is(json::Type::kArray))
    throw std::runtime_error("the answer is not Price Buster's; is --url its front end?");
  return std::move(*document);
}

class RivalSearch {
 public:
  RivalSearch(const CompareFlags& flags, const std::vector<Offer>& products, std::vector<std::string> retailers,
              const compare::Decisions& decisions)
      : flags_(flags),
        products_(products),
        decisions_(decisions),
        retailers_(std::move(retailers)),
        waiting_(products.size()),
        tries_(products.size()) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
    results_.comparisons.resize(products.size());
  }

  RivalResults run(const std::function<void(std::size_t)>& show_progress) {
    while (!waiting_.empty()) {
      show_progress(products_.size() - waiting_.size());
      const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(call_size_, waiting_.size()));
      const std::vector<std::size_t> asked(waiting_.begin(), end);
      waiting_.erase(waiting_.begin(), end);
      if (retailers_.empty()) {
        for (const std::size_t product : asked) settle(product, {}, false);
      } else {
        take(asked, parse_answer(call(body_for(asked)), "results").root()["results"]);
      }
    }
    return std::move(results_);
  }

 private:
  // What one call showed of one retailer.
  struct Tally {
    bool answered = false;
    std::optional<Seconds> wait;
    std::string problem;
  };

  std::string body_for(const std::vector<std::size_t>& asked) const {
    json::Writer out;
    out.begin_object().key("background").boolean(true).key("retailers").texts(retailers_).key("searches").begin_array();
    for (const std::size_t product : asked)
      compare::write_search(out, products_[product], decisions_.about(products_[product].id));
    return out.end_array().end_object().take();
  }

  std::string call(const std::string& body) const {
    for (int failures = 0;;) {
      http::Fetch fetch = api_request(flags_.url, flags_.api_key, "/v1/searches", {});
      fetch.method = "POST";
      fetch.headers.emplace_back("Content-Type", "application/json");
      fetch.body = body;
      fetch.deadline = Clock::now() + 1h;
      http::Fetched reply = http::fetch_blocking(fetch);
      const bool may_pass = reply.outcome != http::Fetched::Outcome::kAnswered || reply.status >= 500;
      if (reply.status != 429 && (!may_pass || ++failures == kFailedCallsMax))
        return body_of(std::move(reply), flags_.url);
      std::this_thread::sleep_for(Seconds(parse_integer(reply.header("Retry-After")).value_or(failures + 1)));
    }
  }

  void take(const std::vector<std::size_t>& asked, json::Value results) {
    std::map<std::string, Tally> tallies;
    std::size_t settled = 0;
    auto product = asked.begin();
    if (results.size() != asked.size()) throw std::runtime_error("the front end left out some searches");
    for (const json::Value result : results) {
      const bool may_pass = count_reports(result, tallies);
      if (may_pass && ++tries_[*product] < kTriesPerProductMax) {
        waiting_.push_front(*product++);
        continue;
      }
      for (const json::Value report : result["retailers"]) {
        if (!has_answered(report)) results_.failures[std::string(report["name"].text())] = problem_of(report);
      }
      settle(*product++, result, result["complete"].is_true() && !any_left_out_);
      ++settled;
    }
    call_size_ = std::clamp<std::size_t>(settled == asked.size() ? 2 * call_size_ : settled, 1, kCallSizeMax);
    pace(tallies);
  }

  static bool has_answered(json::Value report) {
    return report["status"].text() == "ok" && !report["partial"].is_true();
  }
  static std::string problem_of(json::Value report) {
    return cat(report["status"].text(), ": ", report["detail"].text());
  }

  // Returns whether asking again may give a fuller result.
  static bool count_reports(json::Value result, std::map<std::string, Tally>& tallies) {
    bool may_pass = false;
    for (const json::Value report : result["retailers"]) {
      Tally& tally = tallies[std::string(report["name"].text())];
      tally.answered = tally.answered || report["status"].text() == "ok";
      if (!is_one_of(report["status"].text(), {"timeout", "rate_limited", "overloaded", "paused"})) continue;
      may_pass = true;
      const Seconds wait(report["retry_after_s"].integer().value_or(0));
      tally.wait = std::min(wait, tally.wait.value_or(wait));
      tally.problem = problem_of(report);
    }
    return may_pass;
  }

  void pace(const std::map<std::string, Tally>& tallies) {
    Seconds wait{0};
    for (const auto& [name, tally] : tallies) {
      int& silent = silent_calls_[name];
      silent = tally.answered ? 0 : silent + 1;
      if (!tally.wait) continue;
      if (*tally.wait <= kRetailerWaitMax && silent < kSilentCallsMax) {
        wait = std::max(wait, *tally.wait);
        continue;
      }
      std::erase(retailers_, name);
      results_.failures[name] = tally.problem;
      any_left_out_ = true;
    }
    std::this_thread::sleep_for(wait);
  }

  void settle(std::size_t product, json::Value result, bool all_answered) {
    const Offer& own = products_[product];
    results_.comparisons[product] = compare::compare(own, result, all_answered, decisions_.about(own.id), now_);
  }

  const CompareFlags& flags_;
  const std::vector<Offer>& products_;
  const compare::Decisions& decisions_;
  const UtcTime now_ = utc_now();
  std::vector<std::string> retailers_;
  std::deque<std::size_t> waiting_;
  std::vector<int> tries_;
  std::map<std::string, int> silent_calls_;
  std::size_t call_size_ = kFirstCallSize;
  bool any_left_out_ = false;
  RivalResults results_;
};

}  // namespace

std::map<std::string, std::optional<Currency>> list_retailers(const CompareFlags& flags) {
  const json::Document answer =
      parse_answer(fetch_body(api_request(flags.url, flags.api_key, "/v1/retailers", {})), "retailers");
  std::map<std::string, std::optional<Currency>> retailers;
  for (const json::Value each : answer.root()["retailers"]) {
    if (each["kind"].text() != "links")
      retailers.emplace(each["name"].text(), Currency::parse(each["currency"].text()));
  }
  return retailers;
}

RivalResults search_rivals(const CompareFlags& flags, const std::vector<Offer>& products,
                           std::vector<std::string> retailers, const compare::Decisions& decisions,
                           const std::function<void(std::size_t)>& show_progress) {
  return RivalSearch(flags, products, std::move(retailers), decisions).run(show_progress);
}

}  // namespace pb::cli
