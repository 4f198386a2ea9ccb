#include "proto/transport/batcher.h"

#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "proto/batch_codec.h"

namespace pb::wire {
namespace {

using testing::ElementsAre;

class BatcherTest : public testing::Test {
 protected:
  bool hold(std::string_view peer, std::string header, std::string body = {}) {
    Frames frames{std::move(header), body.empty() ? nullptr : std::make_shared<const std::string>(std::move(body))};
    return batcher.hold(peer, frames);
  }

  // "peer: header+body header+" for each batch, and "peer: header" for a message that went alone.
  std::vector<std::string> sent;
  Batcher batcher{[this](std::string_view peer, const Frames& frames, std::size_t /*messages*/) {
    std::string& line = sent.emplace_back(cat(peer, ':'));
    if (frames.header != kBatchHeader) {
      line += ' ' + frames.header;
      return;
    }
    const std::vector<BatchedFrames> batch = split_batch(*frames.body).value();
    for (const auto& [header, body] : batch) line += cat(' ', header, '+', body);
  }};
};

TEST_F(BatcherTest, JoinsEachPeersMessagesInOrder) {
  for (const char* peer : {"a", "b"}) batcher.set_reads_batches(peer, true);
  EXPECT_TRUE(hold("a", "one", "3:x\n") && hold("b", "two") && hold("a", "three"));
  EXPECT_TRUE(sent.empty());
  batcher.flush();
  batcher.flush();
  EXPECT_THAT(sent, ElementsAre("a: one+3:x\n three+", "b: two"));
}

TEST_F(BatcherTest, HoldsNeitherALargeMessageNorOneForAPeerThatReadsNoBatches) {
  EXPECT_FALSE(hold("a", "one"));
  batcher.set_reads_batches("a", true);
  EXPECT_FALSE(hold("a", "two", std::string(5000, 'x')));
  EXPECT_TRUE(hold("a", "three"));
  batcher.set_reads_batches("a", false);
  EXPECT_THAT(sent, ElementsAre("a: three"));
  EXPECT_FALSE(hold("a", "four"));
}

TEST_F(BatcherTest, SendsAFullBatchAtOnce) {
  batcher.set_reads_batches("a", true);
  for (std::size_t i = 0; i <= kMessagesPerBatchMax; ++i) hold("a", "x");
  ASSERT_EQ(sent.size(), 1U);
  EXPECT_EQ(std::ranges::count(sent[0], 'x'), kMessagesPerBatchMax);
}

TEST(BatchCodec, RefusesLengthsThatDoNotFitAndTooManyMessages) {
  for (const char* bad : {"2:{}", "3:{}0:", "2:{}1:", "-1:0:", ":0:", "2", "99999999999999999999:0:"})
    EXPECT_FALSE(split_batch(bad)) << bad;
  EXPECT_FALSE(split_batch(*encode_batch(std::vector<Frames>(kMessagesPerBatchMax + 1)).body));
}

}  // namespace
}  // namespace pb::wire
