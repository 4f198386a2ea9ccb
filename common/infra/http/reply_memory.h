#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace pb::http {

// Bounds the bytes that the large replies of some requests hold at once. Whoever makes the requests owns it, and it
// may be destroyed before their replies. Any thread may give bytes back.
class ReplyMemory {
 public:
  // The bytes of one reply. They are given back when it is destroyed.
  class Share {
   public:
    explicit Share(const ReplyMemory& memory) : free_(memory.free_) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { *free_ += bytes_; }

    // False if too few are free. Only the client's loop calls it.
    bool grow_to(std::size_t bytes) {
      if (bytes <= bytes_) return true;
      if (bytes - bytes_ > *free_) return false;
      *free_ -= bytes - bytes_;
      bytes_ = bytes;
      return true;
    }

   private:
    std::shared_ptr<std::atomic<std::size_t>> free_;
    std::size_t bytes_ = 0;
  };

  explicit ReplyMemory(std::size_t bytes) : free_(std::make_shared<std::atomic<std::size_t>>(bytes)) {}

 private:
  std::shared_ptr<std::atomic<std::size_t>> free_;
};

}  // namespace pb::http
