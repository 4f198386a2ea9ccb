#pragma once

#include "common/domain/matching/comparison.h"

namespace pb::matching {

// What a title goes on with, beyond the name asked for.
enum class Addition : std::uint8_t {
  kNone,
  // "Vaxon V8 Vacuum Cleaner", but also "Whirla Blender Jug".
  kProductNoun,
  // "Whirla M40 Mixer Deluxe", but also "Whirla M40 Mixer Worm Gear".
  kOtherWords,
};

// How an offer's title stands to the query. None of this counts against an offer until a better title is in sight, at
// its own retailer or at another.
struct Relation {
  Relation() = default;
  // `lacks_pack` says that the query names a pack and the offer states none.
  Relation(const Comparison& comparison, bool lacks_pack);

  bool has_every_word = false;
  // It has the query's words and no others.
  bool is_exact = false;
  // It starts with them and adds little more than a size, packaging or the kind of thing.
  bool is_bare = false;
  // The query states a size or a pack, and it does not.
  bool lacks_size = false;
  // It lacks the query's first word, which is most often the brand.
  bool lacks_first_word = false;
  // It has another word in place of one of the query's: "matt" for "gloss".
  bool swaps_a_word = false;
  // It adds a word that makes another product of the same name: a flavour, a finish, the number of a sequel.
  bool adds_variety = false;
  // It adds more than a brand or the kind of thing to a query that may be a whole title.
  bool adds_detail = false;
  Addition addition = Addition::kNone;
  // It starts with a word of the query, so the query names its brand or line.
  bool starts_as_asked = false;
  // It matched by a barcode that also stands for other products. The titles do not tell this.
  bool has_unreliable_barcode = false;
};

// Whether the offer is the query's title but for a remark such as "with no added sugar" and a harmless word or two.
bool drops_only_a_remark(const Comparison& comparison);

// Whether words of the query and other words of the offer stand between the same two neighbours.
bool swaps_in_place(const Comparison& comparison);

}  // namespace pb::matching
