#include "common/domain/basket/local_search.h"

#include <algorithm>
#include <limits>

namespace pb::basket {
namespace {

// The search ends after so many disturbances for each line have found nothing better.
constexpr std::size_t kPatiencePerLine = 12;
// A worse plan is kept as the next start if it loses less than about this share of a usual shipping charge.
constexpr double kToleratedShareOfShipping = 0.08;
constexpr std::size_t kMadeCoversMax = 200'000;

}  // namespace

LocalSearch::LocalSearch(const Model& model)
    : model_(model),
      stocked_(model.shops.size()),
      allowed_(model.shops.size(), 1),
      shares_offers_(model.needs.size()),
      state_(model) {
  covers_.reserve(model.needs.size());
  for (std::size_t line = 0; line < model.needs.size(); ++line) {
    const std::vector<Cover>& covers = covers_.emplace_back(covers_of(model, line));
    for (const Use& use : model.needs[line].uses) {
      if (model.offers[use.offer].uses.size() > 1) shares_offers_[line] = 1;
    }
    // A cover from the shop alone goes before a cheaper one that needs another shop too.
    for (const bool alone : {true, false}) {
      for (const Cover& cover : covers) {
        const std::size_t shop = model.offers[cover.buys.front().offer].shop;
        if (alone && model.offers[cover.buys.back().offer].shop != shop) continue;
        if (stocked_[shop].empty() || stocked_[shop].back().line != line) stocked_[shop].push_back({line, &cover});
      }
    }
  }
}

bool LocalSearch::is_allowed(const Cover& cover) const {
  return std::ranges::all_of(cover.buys, [&](const Buy& buy) { return allowed_[model_.offers[buy.offer].shop] != 0; });
}

bool LocalSearch::buys_at(const Cover* cover, std::size_t shop) const {
  return cover != nullptr &&
         std::ranges::any_of(cover->buys, [&](const Buy& buy) { return model_.offers[buy.offer].shop == shop; });
}

double LocalSearch::overhead_of(const Cover& cover) const {
  double sum = 0;
  for (const Buy& buy : cover.buys) sum += state_.overhead(model_.offers[buy.offer].shop);
  return sum;
}

void LocalSearch::reset(bool allowed) {
  for (std::size_t line = 0; line < covers_.size(); ++line) {
    if (state_.cover(line) != nullptr) state_.assign(line, nullptr);
  }
  state_.forget();
  state_.limit_retailers(SIZE_MAX);
  made_covers_.clear();
  std::ranges::fill(allowed_, allowed ? 1 : 0);
}

// Returns whether the line got a better cover.
bool LocalSearch::improve_line(std::size_t line) {
  const Cover* const current = state_.cover(line);
  const Score before = state_.score();
  // A cover cannot save more than what the shops on both sides cost beyond their goods.
  const bool can_prune = current != nullptr && shares_offers_[line] == 0;
  double worth_trying_below = can_prune ? current->cost + overhead_of(*current) : std::numeric_limits<double>::max();
  const Cover* best = current;
  Score best_score = before;
  const std::size_t mark = state_.mark();
  for (const Cover& cover : covers_[line]) {
    if (&cover == current || cover.cost - overhead_of(cover) >= worth_trying_below - kTolerance) continue;
    if (!is_allowed(cover) || !state_.assign(line, &cover)) continue;
    if (state_.score().beats(best_score)) {
      if (can_prune) worth_trying_below -= best_score.cost - state_.score().cost;
      best = &cover;
      best_score = state_.score();
    }
    state_.undo_to(mark);
  }
  if (best != current) state_.assign(line, best);
  if (best == nullptr) cover_greedily(line);
  return state_.cover(line) != current;
}

// The prepared covers may all need stock that other lines have taken, or shops that are ruled out.
void LocalSearch::cover_greedily(std::size_t line) {
  if (model_.needs[line].uses.size() < 2 || made_covers_.size() >= kMadeCoversMax) return;
  const bool may_add_retailer = !state_.is_at_retailer_limit();
  auto cover = greedy_cover(model_, line, [&](std::size_t offer) {
    const std::size_t shop = model_.offers[offer].shop;
    const bool may_use = may_add_retailer || state_.uses_retailer(model_.shops[shop].retailer);
    return allowed_[shop] != 0 && may_use ? state_.stock_left(offer) : 0;
  });
  if (cover && !state_.assign(line, &made_covers_.emplace_back(std::move(*cover)))) made_covers_.pop_back();
}

void LocalSearch::improve_lines() {
  // Rounding could make two equal plans each look better than the other.
  constexpr std::size_t kPassesMax = 20;
  const std::size_t count = covers_.size();
  std::size_t unchanged = 0;
  for (std::size_t turn = 0; unchanged < count && turn < kPassesMax * count; ++turn)
    unchanged = improve_line(turn % count) ? 1 : unchanged + 1;
}

// The shop stays ruled out until the caller allows it again.
void LocalSearch::close(std::size_t shop) {
  allowed_[shop] = 0;
  std::vector<std::size_t> moved;
  for (std::size_t line = 0; line < covers_.size(); ++line) {
    if (!buys_at(state_.cover(line), shop)) continue;
    state_.assign(line, nullptr);
    moved.push_back(line);
  }
  for (const std::size_t line : moved) improve_line(line);
}

// Moves to the shop all that it has for less, whatever its shipping costs.
void LocalSearch::open(std::size_t shop, bool to_next_threshold) {
  for (const auto& [line, cover] : stocked_[shop]) {
    const Cover* const current = state_.cover(line);
    if ((current == nullptr || cover->cost < current->cost) && is_allowed(*cover)) state_.assign(line, cover);
  }
  if (to_next_threshold) fill(shop);
}

// Moves to the shop what costs least extra for its value, until the order reaches its minimum or next threshold.
void LocalSearch::fill(std::size_t shop) {
  const Shop& filled = model_.shops[shop];
  const double target = filled.value_for(std::min(filled.level_at(state_.value(shop)) + 1, filled.thresholds.size()));
  struct Move {
    Stocked stocked;
    double extra_per_value = 0;
  };
  const auto price_of = [&](const Stocked& stocked) -> std::optional<double> {
    const std::size_t mark = state_.mark();
    const double value = state_.value(shop);
    const double cost = state_.score().cost - state_.overhead(shop);
    if (!is_allowed(*stocked.cover) || !state_.assign(stocked.line, stocked.cover)) return std::nullopt;
    const double gained = std::min(state_.value(shop), target) - value;
    const double extra = state_.score().cost - state_.overhead(shop) - cost;
    state_.undo_to(mark);
    return gained > kTolerance ? std::optional(extra / gained) : std::nullopt;
  };
  if (state_.value(shop) >= target - kTolerance) return;
  const double most_saved = state_.is_open(shop) ? state_.overhead(shop) : std::numeric_limits<double>::max();
  std::vector<Move> moves;
  for (const Stocked& stocked : stocked_[shop]) {
    const Cover* const current = state_.cover(stocked.line);
    if (buys_at(current, shop)) continue;
    if (current != nullptr && stocked.cover->cost - current->cost - overhead_of(*current) > most_saved) continue;
    if (const auto price = price_of(stocked)) moves.push_back({stocked, *price});
  }
  // A move's price changes as others are made, so each is checked again when its turn comes.
  const auto is_dearer = [](const Move& a, const Move& b) { return a.extra_per_value > b.extra_per_value; };
  std::ranges::make_heap(moves, is_dearer);
  while (!moves.empty() && state_.value(shop) < target - kTolerance) {
    std::ranges::pop_heap(moves, is_dearer);
    const Move move = moves.back();
    moves.pop_back();
    const auto price = price_of(move.stocked);
    if (!price) continue;
    if (*price <= move.extra_per_value + kTolerance) {
      state_.assign(move.stocked.line, move.stocked.cover);
    } else {
      moves.push_back({move.stocked, *price});
      std::ranges::push_heap(moves, is_dearer);
    }
  }
}

void LocalSearch::improve_shops(const ShouldStop& should_stop, bool only_with_overhead) {
  const auto keep_if_better = [&](const auto& change) {
    const Score before = state_.score();
    const std::size_t mark = state_.mark();
    change();
    if (!state_.score().beats(before)) state_.undo_to(mark);
  };
  for (std::size_t shop = 0; shop < stocked_.size() && !should_stop(); ++shop) {
    if (allowed_[shop] == 0 || (only_with_overhead && state_.overhead(shop) <= 0)) continue;
    keep_if_better([&] { open(shop, true); });
    if (!state_.is_open(shop)) keep_if_better([&] { open(shop, false); });
    if (!state_.is_open(shop)) continue;
    keep_if_better([&] { close(shop); });
    allowed_[shop] = 1;
  }
  improve_lines();
}

void LocalSearch::choose_first_retailers() {
  while (!state_.is_at_retailer_limit()) {
    std::optional<std::size_t> best;
    Score best_score = state_.score();
    for (std::size_t shop = 0; shop < stocked_.size(); ++shop) {
      const std::size_t mark = state_.mark();
      open(shop, false);
      if (state_.score().uncovered < best_score.uncovered || (best && state_.score().beats(best_score))) {
        best = shop;
        best_score = state_.score();
      }
      state_.undo_to(mark);
    }
    if (!best) return;
    open(*best, false);
  }
}

void LocalSearch::start() {
  reset(true);
  if (model_.max_retailers) {
    state_.limit_retailers(*model_.max_retailers);
    choose_first_retailers();
  } else {
    for (std::size_t line = 0; line < covers_.size(); ++line) {
      if (!covers_[line].empty()) state_.assign(line, &covers_[line].front());
    }
  }
  improve_lines();
}

// Any shop that it closes stays ruled out until the caller allows it again.
void LocalSearch::disturb() {
  const std::size_t shop = random_below(stocked_.size());
  if (state_.is_open(shop) && random_below(3) == 0) {
    // A few lines leave, so that the shop is filled in another way.
    for (const Stocked& stocked : stocked_[shop]) {
      if (!buys_at(state_.cover(stocked.line), shop) || random_below(3) != 0) continue;
      const std::vector<Cover>& covers = covers_[stocked.line];
      state_.assign(stocked.line, &covers[random_below(std::min<std::size_t>(covers.size(), 3))]);
    }
    fill(shop);
  } else if (state_.is_open(shop)) {
    close(shop);
  } else {
    if (state_.is_at_retailer_limit() || random_below(3) == 0) {
      std::size_t other = random_below(stocked_.size());
      for (std::size_t tries = 0; tries < stocked_.size() && !state_.is_open(other); ++tries)
        other = (other + 1) % stocked_.size();
      // Its lines wait for the new shop, lest they take up the free place with a third.
      for (std::size_t line = 0; line < covers_.size(); ++line) {
        if (buys_at(state_.cover(line), other)) state_.assign(line, nullptr);
      }
      allowed_[other] = other == shop ? 1 : 0;
    }
    open(shop, random_below(4) != 0);
  }
  improve_lines();
}

// The state is left as it was.
ScoredPurchase LocalSearch::finish() {
  const std::size_t mark = state_.mark();
  const std::vector<char> allowed = allowed_;
  Assignment::Finished finished = state_.finish(TopUp::kAlsoToSaveShipping);
  for (; !finished.plan; finished = state_.finish(TopUp::kAlsoToSaveShipping)) close(finished.short_shop);
  state_.undo_to(mark);
  allowed_ = allowed;
  return std::move(*finished.plan);
}

ScoredPurchase LocalSearch::best_plan(const ShouldStop& should_stop) {
  start();
  for (Score before{SIZE_MAX}; state_.score().beats(before) && !should_stop();) {
    before = state_.score();
    improve_shops(should_stop, false);
  }
  ScoredPurchase best = finish();
  if (stocked_.empty()) return best;

  double usual_shipping = 0;
  for (const Shop& shop : model_.shops)
    usual_shipping += shop.parcels.front().cost_at_level.front() / static_cast<double>(model_.shops.size());
  std::exponential_distribution<double> luck;
  for (std::size_t fruitless = 0; fruitless < kPatiencePerLine * covers_.size() && !should_stop(); ++fruitless) {
    state_.forget();
    const Score before = state_.score();
    disturb();
    improve_shops(should_stop, true);
    std::ranges::fill(allowed_, 1);
    const Score after = state_.score();
    if (after.beats(best.score) && (after.beats(before) || before.beats(after))) {
      if (ScoredPurchase plan = finish(); plan.score.beats(best.score)) {
        best = std::move(plan);
        fruitless = 0;
      }
    }
    const Score tolerated{before.uncovered, before.cost + kToleratedShareOfShipping * usual_shipping * luck(random_)};
    if (tolerated.beats(after)) state_.undo_to(0);
  }
  return best;
}

std::optional<ScoredPurchase> LocalSearch::cheapest_for_each(const std::vector<bool>& lines) {
  reset(true);
  for (std::size_t line = 0; line < covers_.size(); ++line) {
    if (!lines[line]) continue;
    if (std::ranges::none_of(covers_[line], [&](const Cover& cover) { return state_.assign(line, &cover); }))
      cover_greedily(line);
  }
  return state_.finish(TopUp::kToMinimum).plan;
}

ScoredPurchase LocalSearch::only_from(std::size_t retailer) {
  reset(false);
  for (std::size_t shop = 0; shop < stocked_.size(); ++shop)
    allowed_[shop] = model_.shops[shop].retailer == retailer ? 1 : 0;
  improve_lines();
  return finish();
}

}  // namespace pb::basket
