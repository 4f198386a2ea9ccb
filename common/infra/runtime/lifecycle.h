#pragma once

#include <initializer_list>
#include <vector>

namespace pb {

// The base of every part that is started and stopped, such as a server or a pool. Its owner does both from one thread,
// and may repeat either harmlessly.
class Lifecycle {
 public:
  Lifecycle() = default;
  Lifecycle(const Lifecycle&) = delete;
  Lifecycle& operator=(const Lifecycle&) = delete;
  virtual ~Lifecycle() = default;

  // Throws if the part cannot start, and leaves it stopped.
  void start();
  // Returns once the part's work has ended.
  void stop();
  bool started() const { return started_; }

 private:
  virtual void on_start() = 0;
  virtual void on_stop() = 0;

  bool started_ = false;
};

// Starts parts in order and stops them in reverse, also when one fails to start. The parts must outlive it.
class LifecycleGroup final : public Lifecycle {
 public:
  LifecycleGroup(std::initializer_list<Lifecycle*> parts = {}) : parts_(parts) {}
  ~LifecycleGroup() override { stop(); }

  void add(Lifecycle& part) { parts_.push_back(&part); }

 private:
  void on_start() override;
  void on_stop() override;

  std::vector<Lifecycle*> parts_;
};

}  // namespace pb
