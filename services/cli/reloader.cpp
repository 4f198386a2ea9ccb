#include "services/cli/reloader.h"

#include <fcntl.h>

#include "common/infra/base/text.h"
#include "services/cli/settings.h"
#include "services/cli/supervision.h"

namespace pb::cli {
namespace {

// A text that is the beginning of the one in force may be a copy that has paused halfway.
constexpr Duration kCutOffRest = 2s;
// A refused file may have named another that has been made since.
constexpr Duration kRefusedRetry = 3s;

}  // namespace

Reloader::Reloader(ServiceFlags flags, config::Parts parts, Check check)
    : flags_(std::move(flags)), parts_(std::move(parts)), check_(std::move(check)) {
  std::string refusal;
  if (flags_.supervised) {
    // Chromium and other programs that this process starts must not inherit them.
    for (const int descriptor : {kOrdersDescriptor, kMetricsDescriptor}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    Orders orders = read_orders(kOrdersDescriptor);
    source_ = std::move(orders.source);
    refusal = std::move(orders.refusal);
    join_group(orders.groups);
  } else {
    watch_.emplace(flags_.config);
    source_ = config::read_source(flags_.config);
  }
  live_.emplace(load(source_)).set_refusal(refusal);
}

bool Reloader::look(bool at_once) { return flags_.supervised ? at_once && follow_orders() : follow_file(at_once); }

bool Reloader::follow_file(bool at_once) {
  const TimePoint now = Clock::now();
  config::ChangeWatch& watch = watch_.value();
  const bool is_due = watch.is_due(now);
  if (!at_once && !is_due && (now < next_retry_ || watch.has_unread_change())) return false;
  try {
    config::Source source = config::read_source(flags_.config);
    const bool looks_cut_off = source.text.size() < source_.text.size() && source_.text.starts_with(source.text);
    if (!at_once && (!watch.is_unchanged() || (looks_cut_off && now - watch.changed_at() < kCutOffRest))) return false;
    watch.note_read();
    next_retry_ = TimePoint::max();
    if (source.text == source_.text) {
      if (live_->set_refusal("") || at_once) log::info("the configuration file is the one in force");
      return false;
    }
    if (trim(source.text).empty()) throw config::ConfigError(flags_.config + ":1: the file is empty");
    source.text_at_start = source_.text_at_start;
    source.had_api_keys = live_->current()->frontend.needs_key;
    return take_up(std::move(source));
  } catch (const std::exception& error) {
    watch.note_read();
    next_retry_ = now + kRefusedRetry;
    if (at_once) live_->set_refusal("");
    refuse(error.what());
    return false;
  }
}

bool Reloader::follow_orders() {
  Orders orders = read_orders(kOrdersDescriptor);
  join_group(orders.groups);
  try {
    const bool is_new = orders.source.text != source_.text && take_up(std::move(orders.source));
    live_->set_refusal(orders.refusal);
    return is_new;
  } catch (const std::exception& error) {
    refuse(error.what());
    return false;
  }
}

bool Reloader::take_up(config::Source source) {
  config::Config settings = load(source);
  source_ = std::move(source);
  log::set_level(settings.log.level);
  // `up` says it once for all its children.
  if (!flags_.supervised) {
    log::info("took up the changed configuration", {{"file", source_.path}});
    if (!settings.needs_restart.empty())
      log::warning("these changes need a restart", {{"settings", join(settings.needs_restart, ", ")}});
  }
  live_->replace(std::move(settings));
  return true;
}

config::Config Reloader::load(const config::Source& source) const {
  config::Config settings = load_settings(flags_, parts_, source);
  if (check_) check_(settings);
  return settings;
}

void Reloader::refuse(const std::string& why) {
  if (live_->set_refusal(why))
    log::error("refused the changed configuration; the last good one stays in force", {{"error", why}});
}

void Reloader::join_group(const std::vector<std::vector<std::string>>& groups) {
  if (!flags_.group) return;
  parts_.retailers = groups.at(*flags_.group);
  parts_.workers = !parts_.retailers.empty();
}

}  // namespace pb::cli
