#pragma once

#include <mutex>

// clang-tidy reports any use of a member marked GUARDED_BY, or of a function marked REQUIRES, without that mutex.
#ifdef __clang__
#define PB_THREAD_ATTRIBUTE(attribute) __attribute__((attribute))
#else
#define PB_THREAD_ATTRIBUTE(attribute)
#endif
#define GUARDED_BY(mutex) PB_THREAD_ATTRIBUTE(guarded_by(mutex))
#define REQUIRES(mutex) PB_THREAD_ATTRIBUTE(requires_capability(mutex))

namespace pb {

// A std::mutex that clang's thread safety analysis can follow.
class PB_THREAD_ATTRIBUTE(capability("mutex")) Mutex {
  friend class MutexLock;
  std::mutex mutex_;
};

// Holds a Mutex until the end of the scope.
class PB_THREAD_ATTRIBUTE(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) PB_THREAD_ATTRIBUTE(acquire_capability(mutex)) : lock_(mutex.mutex_) {}
  // NOLINTNEXTLINE(modernize-use-equals-default): the attribute needs a body.
  ~MutexLock() PB_THREAD_ATTRIBUTE(release_capability()) {}

  // For waiting on a std::condition_variable.
  std::unique_lock<std::mutex>& native() { return lock_; }

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace pb
