#include "common/infra/runtime/lifecycle.h"

namespace pb {

void Lifecycle::start() {
  if (started_) return;
  on_start();
  started_ = true;
}

void Lifecycle::stop() {
  if (!started_) return;
  started_ = false;
  on_stop();
}

void LifecycleGroup::on_start() {
  try {
    for (Lifecycle* part : parts_) part->start();
  } catch (...) {
    on_stop();
    throw;
  }
}

void LifecycleGroup::on_stop() {
  for (std::size_t i = parts_.size(); i > 0; --i) parts_[i - 1]->stop();
}

}  // namespace pb
