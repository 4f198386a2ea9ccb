#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <utility>

// Coroutines, so that work of several steps on an event loop reads from top to bottom.
// GCC 12 destroys some temporaries of a co_await expression twice: give braced values and lambdas a name first.
namespace pb {

// Starts when awaited, and gives its value or rethrows what it threw.
template <typename T>
class [[nodiscard]] Task {
 public:
  struct promise_type {  // NOLINT(readability-identifier-naming): the language chooses this name.
    std::optional<T> value;
    std::exception_ptr error;
    std::coroutine_handle<> caller;

    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
        return self.promise().caller;
      }
    };

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    ResumeCaller final_suspend() const noexcept { return {}; }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() { error = std::current_exception(); }
  };

  Task(Task&& other) noexcept : self_(std::exchange(other.self_, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (self_) self_.destroy();
  }

  bool await_ready() const noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) noexcept {
    self_.promise().caller = caller;
    return self_;
  }
  T await_resume() {
    if (self_.promise().error) std::rethrow_exception(self_.promise().error);
    return std::move(self_.promise().value).value();
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> self) : self_(self) {}

  std::coroutine_handle<promise_type> self_;
};

// Starts at once and frees itself. It must catch what it throws.
struct Detached {
  struct promise_type {  // NOLINT(readability-identifier-naming): the language chooses this name.
    Detached get_return_object() const { return {}; }
    std::suspend_never initial_suspend() const noexcept { return {}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void return_void() const {}
    [[noreturn]] void unhandled_exception() const { std::terminate(); }
  };
};

// Turns a callback into something to await. The callback must run exactly once, on the awaiting thread.
template <typename T>
class Pending {
 public:
  Pending() = default;
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;

  std::function<void(T)> callback() {
    return [this](T value) {
      value_ = std::move(value);
      if (waiter_) waiter_.resume();
    };
  }

  struct Awaiter {
    Pending* pending;
    bool await_ready() const noexcept { return pending->value_.has_value(); }
    void await_suspend(std::coroutine_handle<> waiter) const noexcept { pending->waiter_ = waiter; }
    T await_resume() const { return std::move(pending->value_).value(); }
  };
  Awaiter result() { return {this}; }

 private:
  std::optional<T> value_;
  std::coroutine_handle<> waiter_;
};

}  // namespace pb
