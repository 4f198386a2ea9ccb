#pragma once

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "services/worker/feed/feed.h"
#include "services/worker/reading/source_error.h"
#include "tests/unit/support/offers.h"

namespace pb::worker {

using Texts = std::vector<std::string>;

// What reading one feed gave.
struct FeedReading {
  std::vector<Offer> offers;
  Notes notes;
  std::string error;

  // "Tin Mug 4.00" for each offer, at the price that one piece costs today.
  Texts priced() const {
    Texts texts;
    for (const Offer& offer : offers)
      texts.push_back(cat(offer.title, ' ', Money{offer.price_at(1, utc_now()), offer.currency}.amount_text()));
    return texts;
  }

  // "Deposit fields.surcharge" for each column that is not read.
  Texts unread() const {
    Texts texts;
    for (const UnreadColumn& column : notes.unread) texts.push_back(cat(column.name, ' ', column.setting));
    return texts;
  }

  const Offer& first() const { return offers.at(0); }
  const std::string& first_rejection() const { return notes.rejected.kept.at(0).reason; }
};

inline FeedReading read_list(std::string_view content, const config::Retailer& retailer = {.terms = {kEuro}}) {
  const int file = memfd_create("feed", 0);
  EXPECT_EQ(write(file, content.data(), content.size()), std::ssize(content));
  FeedReading reading;
  try {
    reading.notes = read_feed(cat("/proc/self/fd/", file), retailer, [&](Offer offer) {
      EXPECT_TRUE(wire::decode_offer(wire::encode_offer(offer))) << offer.title;
      reading.offers.push_back(std::move(offer));
    });
  } catch (const SourceError& error) {
    reading.error = error.what();
  }
  close(file);
  return reading;
}

// A list of one mug at 8.00, with one more column.
inline FeedReading read_mug(std::string_view column, std::string_view value) {
  return read_list(cat("title;price;", column, "\nMug;8.00;", value, '\n'));
}

}  // namespace pb::worker
