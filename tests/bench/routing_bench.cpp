// Three ways for a front end to find the search that a reply belongs to, over a real broker.
//
//   routing_bench ENDPOINT RETAILER temporary|pooled|keyed OPEN_SEARCHES SECONDS
//
// It keeps that many searches open, and prints the microseconds of its own CPU time that each one took.
// In ZeroMQ a reply queue is a socket, with a connection of its own.
#include <sys/epoll.h>
#include <sys/resource.h>
#include <zmq.hpp>

#include <ctime>
#include <iostream>
#include <unordered_map>
#include <utility>

#include "common/infra/base/text.h"
#include "proto/codec.h"

namespace pb {
namespace {

constexpr std::size_t kSharedSockets = 2;

class Router {
 public:
  Router(std::string endpoint, std::string retailer, std::string way, std::size_t open)
      : endpoint_(std::move(endpoint)), retailer_(std::move(retailer)), way_(std::move(way)), open_(open) {
    context_.set(zmq::ctxopt::max_sockets, 60'000);
    // Making the lasting sockets is not part of the measurement.
    const std::size_t lasting = way_ == "keyed" ? kSharedSockets : open_;
    while (way_ != "temporary" && pool_.size() < lasting) pool_.push_back(connect());
  }

  double microseconds_per_search(Seconds length) {
    while (searches_.size() < open_) start_search();
    serve_until(open_, TimePoint::min());
    const std::clock_t before = std::clock();
    const std::size_t warm = finished_;
    serve_until(warm + open_, Clock::now() + length);
    return 1e6 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / static_cast<double>(finished_ - warm);
  }

 private:
  int connect() {
    zmq::socket_t socket(context_, zmq::socket_type::dealer);
    socket.set(zmq::sockopt::linger, 0);
    socket.set(zmq::sockopt::sndhwm, 0);
    socket.set(zmq::sockopt::rcvhwm, 0);
    socket.connect(endpoint_);
    const int descriptor = socket.get(zmq::sockopt::fd);
    epoll_event event{EPOLLIN, {.fd = descriptor}};
    epoll_ctl(epoll_, EPOLL_CTL_ADD, descriptor, &event);
    sockets_[descriptor] = std::move(socket);
    return descriptor;
  }

  void start_search() {
    const int queue = way_ == "temporary" ? connect()
                      : way_ == "pooled"  ? pool_.back()
                                          : pool_[started_ % kSharedSockets];
    if (way_ == "pooled") pool_.pop_back();
    const std::string id = cat(++started_);
    searches_[id] = queue;
    sockets_.at(queue).send(zmq::buffer(wire::encode(wire::Request{id, retailer_, {"mug"}, 10min}).header),
                            zmq::send_flags::none);
    // Sending can swallow the signal of a reply.
    to_read_.push_back(queue);
  }

  void finish_search(const std::string& id) {
    const int queue = searches_.at(id);
    searches_.erase(id);
    if (way_ == "pooled") pool_.push_back(queue);
    if (way_ == "temporary") {
      epoll_ctl(epoll_, EPOLL_CTL_DEL, queue, nullptr);
      sockets_.erase(queue);
    }
    ++finished_;
    start_search();
  }

  void read(int queue) {
    zmq::message_t header;
    zmq::message_t body;
    if (!sockets_.contains(queue) || !sockets_.at(queue).recv(header, zmq::recv_flags::dontwait)) return;
    if (!header.more() || !sockets_.at(queue).recv(body))
      throw std::runtime_error("not answered: " + header.to_string());
    const auto reply = wire::decode(header.to_string_view(), std::make_shared<const std::string>(body.to_string()));
    if (way_ == "keyed") to_read_.push_back(queue);
    finish_search(std::get<wire::Reply>(*reply).search_id);
  }

  void serve_until(std::size_t finished, TimePoint time) {
    std::array<epoll_event, 256> events{};
    while (finished_ < finished || Clock::now() < time) {
      const int count = epoll_wait(epoll_, events.data(), events.size(), to_read_.empty() ? 60'000 : 0);
      if (count <= 0 && to_read_.empty()) throw std::runtime_error("the broker has fallen silent");
      for (int i = 0; i < count; ++i) to_read_.push_back(events.at(static_cast<std::size_t>(i)).data.fd);
      std::ranges::sort(to_read_);
      to_read_.erase(std::ranges::unique(to_read_).begin(), to_read_.end());
      for (const int queue : std::exchange(to_read_, {})) read(queue);
    }
  }

  const std::string endpoint_;
  const std::string retailer_;
  const std::string way_;
  const std::size_t open_;
  zmq::context_t context_;
  const int epoll_ = epoll_create1(0);
  std::unordered_map<int, zmq::socket_t> sockets_;
  std::vector<int> pool_;
  std::unordered_map<std::string, int> searches_;
  std::vector<int> to_read_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace
}  // namespace pb

int main(int count, char** values) try {
  const std::vector<std::string> arguments(values, values + count);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  pb::Router router(arguments.at(1), arguments.at(2), arguments.at(3), std::stoul(arguments.at(4)));
  std::cout << router.microseconds_per_search(pb::Seconds(std::stoi(arguments.at(5)))) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
