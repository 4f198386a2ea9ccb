// Sends searches to 127.0.0.1 at an even rate, whatever the answers do, and prints what came back as JSON.
//
//   steady_load PORT PATH PER_SECOND SECONDS DEADLINE_MS RETAILERS_OK
//
// A "#" in PATH becomes the search's number. An answer is useful if it is in time and RETAILERS_OK retailers answered.
// Time runs from when a search was due, so a stall of this program counts against the service.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <iostream>

#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "common/infra/runtime/event_loop.h"
#include "common/infra/runtime/process.h"

namespace pb {
namespace {

// Less than the server lets a connection idle.
constexpr Duration kIdleMax = 2s;

struct Plan {
  std::uint16_t port;
  std::string path;
  std::int64_t per_second;
  std::int64_t seconds;
  Millis deadline;
  std::int64_t retailers_ok;
};

std::int64_t occurrences(std::string_view text, std::string_view part) {
  std::int64_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::int64_t percentile_us(std::vector<Duration>& times, std::size_t per_mille) {
  std::ranges::sort(times);
  return times.empty() ? 0 : times[(times.size() - 1) * per_mille / 1000] / 1us;
}

class Load {
 public:
  explicit Load(Plan plan) : plan_(std::move(plan)) {}

  std::string run() {
    pace_.set(start_);
    give_up_.set(start_ + Seconds(plan_.seconds) + plan_.deadline + 10s);
    loop_.start();
    done_.get_future().wait();
    loop_.stop();
    json::Writer out;
    out.begin_object().key("sent").number(sent_).key("answered").number(std::ssize(answers_));
    out.key("in_time").number(in_time_).key("whole").number(whole_).key("useful").number(useful_);
    out.key("refused").number(std::ssize(refusals_)).key("answer_p99_us").number(percentile_us(answers_, 990));
    return out.key("refusal_p99_us").number(percentile_us(refusals_, 990)).end_object().take();
  }

 private:
  struct Open {
    TimePoint due;
    std::string unsent;
    std::string received;
  };

  void send_due() {
    const auto due = [&] { return start_ + Duration(1s) * sent_ / plan_.per_second; };
    for (; sent_ < plan_.per_second * plan_.seconds; ++sent_) {
      if (due() > Clock::now()) return pace_.set(due());
      const int socket = take_socket();
      open_[socket] = {due(),
                       cat("GET ", replace_all(plan_.path, "#", cat(sent_)), " HTTP/1.1\r\nHost: bench\r\n\r\n")};
      write_request(socket);
    }
  }

  int take_socket() {
    while (!idle_.empty()) {
      const auto [socket, since] = idle_.back();
      idle_.pop_back();
      if (Clock::now() - since < kIdleMax) return socket;
      close(socket);
    }
    const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    const sockaddr_in address{AF_INET, htons(plan_.port), {htonl(INADDR_LOOPBACK)}};
    // A failure shows when the request is written.
    std::ignore = connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address);
    return socket;
  }

  void write_request(int socket) {
    const std::string& request = open_.at(socket).unsent;
    if (send(socket, request.data(), request.size(), MSG_NOSIGNAL) > 0) {
      loop_.watch_descriptor(socket, {.readable = true}, [this, socket](EventLoop::Readiness) { read_answer(socket); });
    } else if (errno == EAGAIN) {
      loop_.watch_descriptor(socket, {.writable = true},
                             [this, socket](EventLoop::Readiness) { write_request(socket); });
    } else {
      end(socket, false);
    }
  }

  void read_answer(int socket) {
    const ssize_t size = recv(socket, buffer_.data(), buffer_.size(), 0);
    if (size <= 0) return end(socket, false);
    Open& open = open_.at(socket);
    const std::string_view text = open.received.append(buffer_.data(), static_cast<std::size_t>(size));
    const std::size_t body = text.find("\r\n\r\n");
    if (body == std::string::npos) return;
    const std::string_view length = text.substr(text.find("Content-Length: ") + 16);
    if (std::ssize(text.substr(body + 4)) < parse_integer(length.substr(0, length.find('\r'))).value()) return;

    const Duration elapsed = Clock::now() - open.due;
    if (text.starts_with("HTTP/1.1 503")) refusals_.push_back(elapsed);
    if (text.starts_with("HTTP/1.1 200")) {
      const bool whole =
          occurrences(text.substr(text.rfind("\"retailers\"")), R"("status":"ok")") >= plan_.retailers_ok;
      answers_.push_back(elapsed);
      in_time_ += elapsed <= plan_.deadline ? 1 : 0;
      whole_ += whole ? 1 : 0;
      useful_ += whole && elapsed <= plan_.deadline ? 1 : 0;
    }
    end(socket, !contains(text.substr(0, body), "Connection: close"));
  }

  void end(int socket, bool reusable) {
    loop_.unwatch_descriptor(socket);
    open_.erase(socket);
    if (reusable) {
      idle_.emplace_back(socket, Clock::now());
    } else {
      close(socket);
    }
    if (++ended_ == plan_.per_second * plan_.seconds) give_up_.set(Clock::now());
  }

  const Plan plan_;
  const TimePoint start_ = Clock::now();
  std::promise<void> done_;
  EventLoop loop_;
  Timer pace_{loop_, [this] { send_due(); }};
  Timer give_up_{loop_, [this] { done_.set_value(); }};
  std::unordered_map<int, Open> open_;
  std::vector<std::pair<int, TimePoint>> idle_;
  std::vector<char> buffer_ = std::vector<char>(1U << 16U);
  std::vector<Duration> answers_;
  std::vector<Duration> refusals_;
  std::int64_t sent_ = 0;
  std::int64_t ended_ = 0;
  std::int64_t in_time_ = 0;
  std::int64_t whole_ = 0;
  std::int64_t useful_ = 0;
};

}  // namespace
}  // namespace pb

int main(int count, char** values) {
  const std::vector<std::string> arguments(values, values + count);
  const auto number = [&](std::size_t at) { return pb::parse_integer(arguments.at(at)).value(); };
  pb::raise_open_file_limit(12'000);
  pb::Load load(
      {static_cast<std::uint16_t>(number(1)), arguments.at(2), number(3), number(4), pb::Millis(number(5)), number(6)});
  std::cout << load.run() << '\n';
}
