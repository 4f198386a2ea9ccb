#include <utility>

#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"
#include "services/worker/feed/overrides.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

// Applies overrides to the offers of one call, on their way to its sink.
class OverridingSink {
 public:
  OverridingSink(std::shared_ptr<const Overrides> overrides, OfferSink sink)
      : overrides_(std::move(overrides)), sink_(std::move(sink)), used_(overrides_->rows().size()) {}

  // A derived id is final only at the end of the list, so an offer that a row may name by its id waits until then.
  void add(Offer offer) {
    if (overrides_->names_id_like(offer.id)) {
      waiting_.push_back(std::move(offer));
    } else {
      deliver(std::move(offer));
    }
  }

  // `is_whole_range` says that a row which named no offer is a mistake. Returns the first warning, if any.
  std::string finish(Notes& notes, bool is_whole_range) {
    correct_ids(notes.id_corrections, waiting_);
    for (const Offer& offer : waiting_) notes.id_corrections.erase(offer.id);
    for (Offer& offer : waiting_) deliver(std::move(offer));
    notes.offer_count -= std::min(skipped_, notes.offer_count);

    Notes::List warnings = overrides_->warnings();
    append(warnings, warnings_);
    for (std::size_t row = 0; is_whole_range && row < used_.size(); ++row) {
      if (!used_[row]) warnings.add(overrides_->rows()[row].where, "no offer has this id or title");
    }
    std::string first = warnings.kept.empty() ? "" : cat(warnings.kept[0].where, ": ", warnings.kept[0].reason);
    append(warnings, notes.warnings);
    notes.warnings = std::move(warnings);
    return first;
  }

 private:
  static void append(Notes::List& list, const Notes::List& more) {
    for (const Notes::Note& note : more.kept) list.add(note.where, note.reason);
    list.count += more.count - more.kept.size();
  }

  void deliver(Offer offer) {
    bool is_kept = true;
    for (const std::size_t row : overrides_->rows_for(offer)) {
      used_[row] = true;
      is_kept = apply_override(overrides_->rows()[row], offer, warnings_) && is_kept;
    }
    if (is_kept) {
      sink_(std::move(offer));
    } else {
      ++skipped_;
    }
  }

  const std::shared_ptr<const Overrides> overrides_;
  const OfferSink sink_;
  std::vector<bool> used_;
  std::vector<Offer> waiting_;
  Notes::List warnings_;
  std::size_t skipped_ = 0;
};

// Reads a retailer's overrides file whenever it changes, and applies it to every reading of the source. While the file
// is broken, its last good copy stays in force.
class OverridingSource final : public Source {
 public:
  OverridingSource(const config::Retailer& retailer, SourceRuntime& runtime, std::unique_ptr<Source> inner)
      : retailer_(retailer), runtime_(runtime), inner_(std::move(inner)) {}

  Task<SourceReport> read(SourceRequest& call) override {
    if (!overrides_ || file_version(retailer_.overrides) != version_read_) co_await load();
    // An unchanged source must be read again for changed overrides.
    if (applied_ != overrides_) call.known_version.clear();
    const std::shared_ptr<const Overrides> overrides = overrides_;
    OverridingSink sink(overrides, std::move(call.sink));
    call.sink = [&sink](Offer&& offer) { sink.add(std::move(offer)); };
    SourceReport report = co_await inner_->read(call);
    if (!report.unchanged) {
      const std::string warning = sink.finish(report.notes, retailer_.is_catalogue() && !report.truncated);
      const bool is_new = std::exchange(applied_, overrides) != overrides;
      if (is_new && !warning.empty() && !call.wants_mapping) {
        log::warning("some overrides were not applied; `pricebuster check` lists them",
                     {{"retailer", retailer_.name}, {"detail", warning}});
      }
    }
    if (report.remark.empty()) report.remark = problem_;
    co_return report;
  }

  // A file that is still being written has another version at every look.
  bool has_changed() override {
    const std::string before = std::exchange(version_seen_, file_version(retailer_.overrides));
    return inner_->has_changed() || (version_seen_ == before && version_seen_ != version_read_);
  }

 private:
  Task<bool> load() {
    version_read_ = file_version(retailer_.overrides);
    std::shared_ptr<const Overrides> fresh;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
      fresh = std::make_shared<const Overrides>(Overrides::read(retailer_.overrides));
    };
    try {
      co_await runtime_.run_blocking(work);
      overrides_ = std::move(fresh);
      problem_.clear();
    } catch (const SourceError& error) {
      if (!overrides_) throw;
      problem_ = cat(error.what(), "; its last good copy stays in force");
      log::warning("cannot read overrides", {{"retailer", retailer_.name}, {"error", problem_}});
    }
    co_return true;
  }

  const config::Retailer& retailer_;
  SourceRuntime& runtime_;
  const std::unique_ptr<Source> inner_;
  std::shared_ptr<const Overrides> overrides_;
  // Those of the last reading that succeeded.
  std::shared_ptr<const Overrides> applied_;
  std::string version_seen_;
  std::string version_read_;
  std::string problem_;
};

}  // namespace

std::unique_ptr<Source> with_overrides(const config::Retailer& retailer, SourceRuntime& runtime,
                                       std::unique_ptr<Source> source) {
  return std::make_unique<OverridingSource>(retailer, runtime, std::move(source));
}

}  // namespace pb::worker
