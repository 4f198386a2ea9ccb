#include "proto/transport/socket.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <zmq.hpp>
#include <zmq_addon.hpp>

#include <cstring>
#include <utility>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "proto/batch_codec.h"
#include "proto/transport/backlog.h"
#include "proto/transport/batcher.h"

namespace pb::wire {
namespace {

using Parts = std::vector<zmq::message_t>;

// Room for a burst of searches; beyond it, a peer that does not read loses its messages.
constexpr int kQueuedMessagesMax = 200'000;
constexpr Backlog::Limits kBacklogLimits{.peer_bytes = 64 * kMiB, .total_bytes = 192 * kMiB, .healthy_bytes = 4 * kMiB};
// A connection that says nothing must not hold a descriptor for long.
constexpr int kHandshakeMs = 5000;
// So that one busy socket cannot starve timers and other sockets.
constexpr int kReceivedPerTurnMax = 64;
constexpr std::int64_t kCurveOverheadBytes = 64;
// ZMQ_ZAP_ENFORCE_DOMAIN has no name in stable builds. It refuses everyone if the authenticator is missing.
constexpr int kZapEnforceDomain = 93;
constexpr const char* kMonitorEndpoint = "inproc://broker-connections";
// For the connections that arrive at once, the files of `state_dir` and the admin server.
constexpr rlim_t kReservedDescriptors = 32;

zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  socket.set(zmq::sockopt::linger, 200);
  socket.set(zmq::sockopt::sndhwm, kQueuedMessagesMax);
  socket.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(kFrameBytesMax) + kCurveOverheadBytes);
  socket.set(zmq::sockopt::handshake_ivl, kHandshakeMs);
  return socket;
}

bool is_ipv6(const std::string& endpoint) { return contains(endpoint, "["); }

// What ZeroMQ holds on to while a message's last frame waits.
struct Loan {
  Frames frames;
  Backlog::Charge charge;
};

// tests/tsan-suppressions.txt names this function.
// NOLINTBEGIN(*-const-cast,*-owning-memory): ZeroMQ only reads the bytes, and releases them through the hint.
void end_loan(void* /*data*/, void* hint) { delete static_cast<Loan*>(hint); }

// The body, or else the header. Its bytes are lent to ZeroMQ, not copied.
zmq::message_t last_frame(Frames frames, Backlog::Charge charge) {
  if (!frames.body && !charge) return {frames.header.data(), frames.header.size()};
  if (frames.body) std::string().swap(frames.header);
  auto* loan = new Loan{std::move(frames), std::move(charge)};
  const std::string& bytes = loan->frames.body ? *loan->frames.body : loan->frames.header;
  return {const_cast<char*>(bytes.data()), bytes.size(), end_loan, loan};
}
// NOLINTEND(*-const-cast,*-owning-memory)

bool is_batch(std::span<const zmq::message_t> parts) {
  return parts.size() == 2 && parts[0].to_string_view() == kBatchHeader;
}

// Gives `deliver` the message, or each message of a batch.
template <typename Deliver>
void decode_parts(std::span<const zmq::message_t> parts, const Deliver& deliver) {
  if (parts.empty() || parts.size() > 2) return deliver(Error{"a message must have one or two frames"});
  if (!is_batch(parts)) {
    const Body body = parts.size() == 2 ? std::make_shared<const std::string>(parts[1].to_string_view()) : nullptr;
    return deliver(decode(parts[0].to_string_view(), body));
  }
  const auto batch = split_batch(parts[1].to_string_view());
  if (!batch) return deliver(batch.error());
  for (const auto& [header, body] : *batch)
    deliver(decode(header, body.empty() ? nullptr : std::make_shared<const std::string>(body)));
}

// A heartbeat's sender must learn at once whether it left, and a permit is good only for a moment.
bool may_wait_for_batch(const Message& message) {
  return std::holds_alternative<Request>(message) || std::holds_alternative<Cancel>(message) ||
         std::holds_alternative<Reply>(message) || std::holds_alternative<Job>(message) ||
         std::holds_alternative<JobResult>(message);
}

// Nothing unless it is a broker's heartbeat.
std::optional<bool> says_it_reads_batches(const Message& message) {
  if (const auto* welcome = std::get_if<Welcome>(&message)) return welcome->reads_batches;
  if (const auto* directory = std::get_if<Directory>(&message)) return directory->reads_batches;
  return std::nullopt;
}

// As the lists of admitted keys have it.
std::string key_text(const zmq::message_t& binary) {
  std::array<char, 41> text{};
  if (binary.size() == 32) zmq_z85_encode(text.data(), binary.data<std::uint8_t>(), binary.size());
  return text.data();
}

std::optional<Role> role_of_key(const BrokerKeys& keys, const std::string& key) {
  if (key.empty()) return std::nullopt;
  const bool frontend = has(keys.frontends, key);
  if (has(keys.workers, key)) return frontend ? Role::kAny : Role::kWorker;
  return frontend ? std::optional(Role::kFrontend) : std::nullopt;
}

// RFC 27. The role travels as the User-Id of every message of that connection.
void answer_zap(zmq::socket_t& socket, const Parts& request, const BrokerKeys& keys, const Socket::Refused& refused) {
  const std::string key = request.size() == 7 ? key_text(request[6]) : "";
  const auto role = role_of_key(keys, key);
  if (!role) refused(Socket::Refusal::kUnlistedKey, cat(key, " at ", request.at(3).to_string_view()));
  const std::array<std::string_view, 6> reply = {"1.0", request.at(1).to_string_view(), role ? "200" : "400",
                                                 "",    role ? kRoleNames[*role] : "",  ""};
  for (const std::string_view& part : reply) {
    socket.send(zmq::buffer(part), &part == &reply.back() ? zmq::send_flags::none : zmq::send_flags::sndmore);
  }
}

// With no descriptor left, ZeroMQ would try to accept the same connection without pause. So the last ones are kept
// free: a new descriptor has the lowest free number, and a connection that gets one of the highest is ended at once.
void on_connection_event(const zmq::message_t& message, const Socket::Refused& refused) {
  std::uint16_t event = 0;
  std::uint32_t descriptor = 0;
  if (message.size() != sizeof event + sizeof descriptor) return;
  std::memcpy(&event, message.data(), sizeof event);
  std::memcpy(&descriptor, message.to_string_view().substr(sizeof event).data(), sizeof descriptor);
  if (event != ZMQ_EVENT_ACCEPTED) {
    refused(Socket::Refusal::kHandshake, "");
    return;
  }
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (descriptor < limit.rlim_cur - std::min(kReservedDescriptors, limit.rlim_cur / 4)) return;
  shutdown(static_cast<int>(descriptor), SHUT_RDWR);
  refused(Socket::Refusal::kNoDescriptors, "");
}

}  // namespace

struct Context::State {
  zmq::context_t zmq;
};

// ZeroMQ starts its threads with the first socket, and aborts if it then finds no descriptors.
Context::Context() : state_(std::make_unique<State>()) { zmq::socket_t(state_->zmq, zmq::socket_type::pair).close(); }
Context::~Context() = default;

// ZeroMQ's descriptor signals only edges, and sending can swallow one, so both mark the socket for a look.
class Socket::Channel {
 public:
  using Handler = std::function<void(Channel&, Parts&)>;

  Channel(EventLoop& loop, zmq::socket_t socket, Handler handler)
      : loop_(loop),
        socket_(std::move(socket)),
        descriptor_(socket_.get(zmq::sockopt::fd)),
        handler_(std::move(handler)),
        poller_(loop.add_poller([this] { return drain(); })) {
    loop_.watch_descriptor(descriptor_, {.readable = true},
                           [this](EventLoop::Readiness) { may_have_input_ = signalled_ = true; });
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  ~Channel() {
    on_batch_unsent = nullptr;
    batcher_.flush();
    EventLoop::remove_poller(poller_);
    loop_.unwatch_descriptor(descriptor_);
  }

  Sent send(const Message& message, std::string_view peer) {
    Frames frames = encode(message);
    loop_.skip_next_wait();
    if (may_wait_for_batch(message) && batcher_.hold(peer, frames)) return Sent::kQueued;
    batcher_.flush(peer);
    return send_frames(std::move(frames), peer);
  }

  zmq::socket_t& socket() { return socket_; }
  Batcher& batcher() { return batcher_; }
  void stop_monitoring() { zmq_socket_monitor(socket_.handle(), nullptr, 0); }

  std::function<void()> on_disconnected;
  Unsent on_batch_unsent;

 private:
  void send_held(std::string_view peer, Frames frames, std::size_t messages) {
    const Sent sent = send_frames(std::move(frames), peer);
    if (sent != Sent::kQueued && on_batch_unsent) on_batch_unsent(peer, sent, messages);
  }

  Sent send_frames(Frames frames, std::string_view peer) {
    constexpr auto kLast = zmq::send_flags::dontwait;
    constexpr auto kMore = zmq::send_flags::dontwait | zmq::send_flags::sndmore;
    may_have_input_ = true;
    // The charge travels with the last frame, and ZeroMQ releases it once that is written or dropped.
    Backlog::Charge charge = peer.empty() ? nullptr : backlog_.admit(std::string(peer), frames);
    if (!peer.empty() && !charge) return Sent::kFull;
    if (!peer.empty() && zmq_send(socket_.handle(), peer.data(), peer.size(), static_cast<int>(kMore)) < 0) {
      return zmq_errno() == EHOSTUNREACH ? Sent::kUnreachable : Sent::kFull;
    }
    if (frames.body && !socket_.send(zmq::buffer(frames.header), kMore)) return Sent::kFull;
    return socket_.send(last_frame(std::move(frames), std::move(charge)), kLast) ? Sent::kQueued : Sent::kFull;
  }

  bool drain() {
    batcher_.flush();
    for (int count = 0; may_have_input_ && count < kReceivedPerTurnMax; ++count) {
      parts_.clear();
      may_have_input_ = receive();
      // A signal that brings no message may be the end of the connection.
      if (std::exchange(signalled_, false) && !may_have_input_ && on_disconnected) {
        const int events = socket_.get(zmq::sockopt::events);
        if ((events & ZMQ_POLLOUT) == 0) on_disconnected();
        return may_have_input_ = (events & ZMQ_POLLIN) != 0;
      }
      if (may_have_input_) handler_(*this, parts_);
    }
    return may_have_input_;
  }

  bool receive() {
    do {
      if (zmq_msg_recv(parts_.emplace_back().handle(), socket_.handle(), ZMQ_DONTWAIT) < 0) return false;
    } while (parts_.back().more());
    return true;
  }

  EventLoop& loop_;
  zmq::socket_t socket_;
  int descriptor_;
  Handler handler_;
  EventLoop::PollerId poller_;
  Parts parts_;
  Backlog backlog_{kBacklogLimits};
  Batcher batcher_{std::bind_front(&Channel::send_held, this)};
  bool may_have_input_ = true;
  bool signalled_ = false;
};

std::unique_ptr<Socket> Socket::listen(Context& context, EventLoop& loop, const std::string& endpoint,
                                       const std::optional<BrokerKeys>& keys, Receiver receiver, Refused refused) {
  zmq::socket_t socket = make_socket(context.state_->zmq, zmq::socket_type::router);
  socket.set(zmq::sockopt::router_mandatory, true);
  socket.set(zmq::sockopt::ipv6, is_ipv6(endpoint));
  socket.set(zmq::sockopt::backlog, 1024);
  std::unique_ptr<Channel> authenticator;
  if (keys) {
    zmq::socket_t zap = make_socket(context.state_->zmq, zmq::socket_type::rep);
    zap.bind("inproc://zeromq.zap.01");
    authenticator = std::make_unique<Channel>(
        loop, std::move(zap),
        [keys = *keys, refused](Channel& own, Parts& request) { answer_zap(own.socket(), request, keys, refused); });
    const int on = 1;
    zmq_setsockopt(socket.handle(), kZapEnforceDomain, &on, sizeof on);
    socket.set(zmq::sockopt::zap_domain, "pricebuster");
    socket.set(zmq::sockopt::curve_server, true);
    socket.set(zmq::sockopt::curve_secretkey, keys->secret);
  }
  zmq_socket_monitor(socket.handle(), kMonitorEndpoint, ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL);
  zmq::socket_t events = make_socket(context.state_->zmq, zmq::socket_type::pair);
  // ZeroMQ's thread would wait for room.
  events.set(zmq::sockopt::rcvhwm, 0);
  events.connect(kMonitorEndpoint);
  auto monitor = std::make_unique<Channel>(
      loop, std::move(events),
      [refused = std::move(refused)](Channel&, Parts& parts) { on_connection_event(parts.front(), refused); });
  try {
    socket.bind(replace_all(endpoint, "//localhost:", "//127.0.0.1:"));
  } catch (const zmq::error_t& error) {
    throw std::runtime_error(cat("cannot listen on ", endpoint, ": ", error.what()));
  }
  const auto deliver = [receiver = std::move(receiver), secured = keys.has_value()](Channel& own, Parts& parts) {
    const char* user = secured ? zmq_msg_gets(parts.back().handle(), "User-Id") : "any";
    const auto role = kRoleNames.find(user == nullptr ? "" : user);
    if (!role) return;
    const std::string peer = parts[0].to_string();
    const auto frames = std::span(parts).subspan(1);
    if (is_batch(frames)) own.batcher().set_reads_batches(peer, true);
    decode_parts(frames, [&](Result<Message> message) { receiver({peer, *role, std::move(message)}); });
  };
  auto result = std::make_unique<Socket>(std::make_unique<Channel>(loop, std::move(socket), deliver));
  result->authenticator_ = std::move(authenticator);
  result->monitor_ = std::move(monitor);
  return result;
}

Result<std::unique_ptr<Socket>> Socket::connect(Context& context, EventLoop& loop, const std::string& endpoint,
                                                const std::optional<ClientKeys>& keys, Receiver receiver,
                                                std::function<void()> disconnected) {
  zmq::socket_t socket;
  try {
    socket = make_socket(context.state_->zmq, zmq::socket_type::dealer);
  } catch (const zmq::error_t& error) {
    return Error{error.what()};
  }
  socket.set(zmq::sockopt::immediate, true);
  socket.set(zmq::sockopt::ipv6, is_ipv6(endpoint));
  socket.set(zmq::sockopt::connect_timeout, 1000);
  socket.set(zmq::sockopt::reconnect_ivl, 50);
  if (keys) {
    socket.set(zmq::sockopt::curve_serverkey, keys->brokers.front());
    socket.set(zmq::sockopt::curve_secretkey, keys->secret);
    socket.set(zmq::sockopt::curve_publickey, public_key_of(keys->secret));
  }
  socket.connect(endpoint);
  const auto deliver = [receiver = std::move(receiver)](Channel& own, Parts& parts) {
    decode_parts(parts, [&](Result<Message> message) {
      if (const auto reads = message ? says_it_reads_batches(*message) : std::nullopt)
        own.batcher().set_reads_batches({}, *reads);
      receiver({.message = std::move(message)});
    });
  };
  auto channel = std::make_unique<Channel>(loop, std::move(socket), deliver);
  channel->on_disconnected = std::move(disconnected);
  return std::make_unique<Socket>(std::move(channel));
}

Socket::Socket(std::unique_ptr<Channel> channel) : channel_(std::move(channel)) {}

// An event that nobody receives would block ZeroMQ's thread.
Socket::~Socket() {
  if (monitor_) channel_->stop_monitoring();
}

Socket::Sent Socket::send(const Message& message, std::string_view peer) { return channel_->send(message, peer); }

void Socket::on_batch_unsent(Unsent callback) { channel_->on_batch_unsent = std::move(callback); }

}  // namespace pb::wire
