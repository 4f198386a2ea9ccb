#include "services/lib/search/gather.h"

#include "proto/reply_codec.h"

namespace pb::search {
namespace {

// What is kept back for a busy machine to wake the thread and write the answer.
constexpr Duration kReserveMin = 12ms;
constexpr Duration kReserveMax = 100ms;
constexpr int kReserveShare = 40;
// Any answer takes about as long as so many offers do, and each retailer as long as one.
constexpr std::size_t kOffersPerAnswer = 10;
// A reply states its time in whole seconds, by another machine's clock.
constexpr Duration kClockSlack = 2s;

bool is_bare_barcode(const Query& query, const matching::Matcher& matcher) {
  const auto is_of_barcode = [](char c) { return is_digit(c) || c == ' ' || c == '-' || c == 'X' || c == 'x'; };
  return !matcher.gtin().empty() && std::ranges::all_of(query.q, is_of_barcode);
}

bool has_match(const ranking::JudgedReply& judged) {
  return std::ranges::any_of(judged.judgements, [](const auto& each) { return each.match.is_same_product(); });
}

}  // namespace

Gather::Gather(std::string id, SearchOptions options, TimePoint arrival, const matching::Lexicon& lexicon,
               Duration time_per_offer, JudgedReplyCache* cache)
    : id_(std::move(id)),
      options_(std::move(options)),
      arrival_(arrival),
      lexicon_(lexicon),
      time_per_offer_(time_per_offer),
      cache_(cache),
      matcher_(std::make_unique<matching::Matcher>(lexicon, options_.query())),
      learns_title_(options_.retailers().size() > 1 && is_bare_barcode(options_.query(), *matcher_)),
      link_step_(options_.link_reader() ? LinkStep::kReadingPage : LinkStep::kDone),
      retailers_(options_.retailers().size()),
      owed_(retailers_.size()),
      first_currency_(options_.buyer().currency) {
  if (const auto& named = matcher_->query().condition) options_.default_condition_to(*named);
}

std::vector<std::size_t> Gather::retailers_except(std::optional<std::size_t> left_out) const {
  std::vector<std::size_t> indexes;
  indexes.reserve(retailers_.size());
  for (std::size_t retailer = 0; retailer < retailers_.size(); ++retailer) {
    if (retailer != left_out) indexes.push_back(retailer);
  }
  return indexes;
}

Gather::Round Gather::first_round() const {
  const auto reader = options_.link_reader();
  return {options_.query(), reader ? std::vector{*reader} : retailers_except(std::nullopt)};
}

void Gather::learn_product(const Offer& offer) {
  options_.look_for(offer);
  matcher_ = std::make_unique<matching::Matcher>(lexicon_, options_.query());
  if (const auto& named = matcher_->query().condition) options_.default_condition_to(*named);
  link_step_ = LinkStep::kProductKnown;
  if (options_.query().gtin.empty()) return;
  // A shop that searches by the barcode and finds nothing is asked once more, by the title alone.
  learns_title_ = true;
  title_matcher_.emplace(lexicon_, options_.query());
  by_title_ = options_.query();
  by_title_.gtin.clear();
}

void Gather::leave_others_unasked(TimePoint now) {
  link_step_ = LinkStep::kDone;
  for (const std::size_t retailer : retailers_except(options_.link_reader()))
    record(retailer, {Status::kUnavailable, "not asked, as the link gave no product"}, now);
}

void Gather::record(std::size_t retailer, const wire::Outcome& outcome, TimePoint received) {
  RetailerState& state = retailers_.at(retailer);
  if (!std::exchange(state.owes_outcome, false)) return;
  --owed_;
  RetailerReport& report = state.report;
  report.elapsed = received - arrival_;
  report.retry_after = outcome.retry_after;
  Status status = outcome.status;
  std::string detail = outcome.detail;
  if (status == Status::kOk) {
    auto reply = judge_once(retailer, outcome, received);
    if (reply) {
      take_reply(retailer, std::move(*reply), outcome);
    } else {
      ++malformed_;
      status = Status::kError;
      detail = "its worker sent a malformed reply: " + reply.error().message;
    }
  }
  if (state.asked_again && status != Status::kOk) {
    report.partial = true;
    report.detail = "it has nothing under the barcode, and asking by title failed: " + detail;
    return;
  }
  report.status = status;
  report.detail = std::move(detail);
  if (link_step_ == LinkStep::kReadingPage) leave_others_unasked(received);
}

// Only a reply that has an age comes from a broker's cache, and so is likely to come again.
Result<Gather::Judged> Gather::judge_once(std::size_t retailer, const wire::Outcome& outcome, TimePoint received) {
  const bool is_judged_as_usual = !options_.link_reader() && !retailers_[retailer].asked_again && !options_.cut_reply();
  if (cache_ == nullptr || outcome.age == 0ms || !outcome.body || !is_judged_as_usual) return judge(retailer, outcome);
  const JudgedReplyCache::Key key{options_.retailers()[retailer], options_.query(), outcome.body,
                                  received - outcome.age};
  if (Judged known = cache_->find(key)) return known;
  Result<Judged> judged = judge(retailer, outcome);
  if (judged) cache_->put(key, *judged);
  return judged;
}

Result<Gather::Judged> Gather::judge(std::size_t retailer, const wire::Outcome& outcome) {
  auto reply = wire::decode_reply(outcome.body ? *outcome.body : std::string_view{},
                                  options_.buyer().time - std::chrono::floor<Seconds>(outcome.age));
  if (!reply) return reply.error();
  if (link_step_ == LinkStep::kReadingPage && !reply->offers.empty()) learn_product(reply->offers.front());
  const matching::Matcher& matcher = retailers_[retailer].asked_again ? title_matcher_.value() : *matcher_;
  auto judged = ranking::judge(options_.retailers()[retailer], std::move(*reply), matcher, options_.query().filter);
  if (options_.cut_reply()) options_.cut_reply()(*judged);
  return judged;
}

void Gather::take_reply(std::size_t retailer, Judged judged, const wire::Outcome& outcome) {
  const RetailerReply& reply = judged->reply;
  RetailerState& state = retailers_[retailer];
  RetailerReport& report = state.report;
  const Duration observed_ago = options_.buyer().time - reply.observed_at;
  report.age = observed_ago > outcome.age + kClockSlack ? to_millis(observed_ago) : outcome.age;
  report.call_time += outcome.call_time;
  report.offer_count = judged->received_count;
  report.truncated = reply.truncated;
  report.stale = reply.stale;
  report.partial = reply.partial;
  offer_count_ += judged->received_count;
  note_currencies(reply);
  state.reply = std::move(judged);
}

void Gather::note_currencies(const RetailerReply& reply) {
  const auto note = [&](Currency currency) {
    if (!first_currency_) first_currency_ = currency;
    mixes_currencies_ = mixes_currencies_ || currency != first_currency_;
  };
  const Terms& terms = reply.terms;
  const bool has_amounts =
      terms.shipping || terms.free_shipping_from || terms.min_order_value || !terms.shipping_by_country.empty();
  for (const Offer& offer : reply.offers) {
    note(offer.currency);
    if (has_amounts && terms.currency) note(*terms.currency);
    for (const ShippingRate& rate : offer.shipping) {
      if (rate.cost) note(rate.cost->currency);
    }
  }
}

// Of the titles under the barcode, the one of middling length is neither a stub nor stuffed with sales talk.
void Gather::learn_title() {
  std::vector<const Offer*> offers;
  for (const RetailerState& state : retailers_) {
    if (!state.reply) continue;
    for (std::size_t i = 0; i < state.reply->judgements.size(); ++i) {
      const Offer& offer = state.reply->reply.offers[i];
      if (state.reply->judgements[i].match.is_same_product() && !offer.identifier_ambiguous) offers.push_back(&offer);
    }
  }
  if (offers.empty()) return;
  const auto middle = offers.begin() + static_cast<std::ptrdiff_t>(offers.size() / 2);
  std::ranges::nth_element(offers, middle, {}, [](const Offer* offer) {
    return std::pair(offer->title.size(), std::string_view(offer->title));
  });
  by_title_ = options_.query();
  by_title_.q = (*middle)->title;
  if (by_title_.brand.empty()) by_title_.brand = (*middle)->brand;
  if (by_title_.mpn.empty()) by_title_.mpn = (*middle)->mpn;
  // The barcode still rules out offers that have another. Shops are not sent it, as they would search by it again.
  by_title_.gtin = matcher_->gtin();
  title_matcher_.emplace(lexicon_, by_title_);
  by_title_.gtin.clear();
}

std::optional<Gather::Round> Gather::next_round(TimePoint now) {
  if (link_step_ == LinkStep::kProductKnown && now < cutoff()) {
    link_step_ = LinkStep::kDone;
    if (retailers_.size() > 1) return Round{options_.query(), retailers_except(options_.link_reader())};
  }
  if (!learns_title_ || now >= cutoff()) return std::nullopt;
  if (!title_matcher_ && (owed_ == 0 || now >= title_due())) learn_title();
  if (!title_matcher_) return std::nullopt;
  std::vector<std::size_t> again;
  for (std::size_t retailer = 0; retailer < retailers_.size(); ++retailer) {
    RetailerState& state = retailers_[retailer];
    if (retailer == options_.link_reader() || state.asked_again || !state.reply || has_match(*state.reply)) continue;
    state.asked_again = state.owes_outcome = true;
    ++owed_;
    again.push_back(retailer);
  }
  if (again.empty()) return std::nullopt;
  return Round{by_title_, std::move(again)};
}

TimePoint Gather::cutoff() const {
  const Duration allowed = options_.deadline();
  const Duration for_waking = std::min(std::clamp(allowed / kReserveShare, kReserveMin, kReserveMax), allowed / 3);
  return arrival_ + allowed - for_waking - time_to_answer() - std::min(for_others_, allowed / 2);
}

Duration Gather::time_to_answer() const {
  return time_per_offer_ * static_cast<std::int64_t>(kOffersPerAnswer + retailers_.size() + offer_count_);
}

TimePoint Gather::next_wakeup(TimePoint now) const {
  return learns_title_ && now < title_due() ? std::min(title_due(), cutoff()) : cutoff();
}

void Gather::close(TimePoint now) {
  if (owed_ == 0) return;
  const wire::Outcome silence{Status::kTimeout, cat("no reply within ", options_.deadline().count(), " ms")};
  if (const auto reader = options_.link_reader()) record(*reader, silence, now);
  for (std::size_t retailer = 0; owed_ > 0; ++retailer) record(retailer, silence, now);
}

SearchResult Gather::result(std::shared_ptr<const Rates> rates) const {
  std::vector<RetailerReport> reports;
  ranking::JudgedReplies replies;
  reports.reserve(retailers_.size());
  replies.reserve(retailers_.size());
  for (const RetailerState& state : retailers_) {
    reports.push_back(state.report);
    if (state.owes_outcome) reports.back().status = Status::kPending;
    if (state.reply) replies.push_back(state.reply);
  }
  return {id_,
          options_,
          arrival_,
          std::move(reports),
          ranking::rank(std::move(replies), options_.query(), title_matcher_ ? *title_matcher_ : *matcher_,
                        options_.buyer(), std::move(rates)),
          malformed_};
}

}  // namespace pb::search
