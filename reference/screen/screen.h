// Knows one result's exact values along a segment without asking MPFR for each of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "reference/function.h"
#include "reference/screen/sift.h"
#include "reference/screen/wave.h"

namespace ulpgate {

// The exact value lies between these, in either order.
struct Bracket {
  Real one;
  Real other;
};

// (high + low) * 2^scale, exactly but for a sticky bit.
Real sum_of(double high, double low, int scale);

// Call start(), then for each block in order: reach(), load(), and any of the questions.
class Screen {
 public:
  // The first two arguments outlive the screen.
  Screen(const Function& function, std::span<const Format* const> arguments,
         const ResultRules& rules)
      : function_(function), arguments_(arguments), rules_(rules) {}

  // A segment's stride is zero where flushing makes all of its inputs the same.
  void start(const Run& segment);
  // Where a block that starts at this offset must end at the latest.
  std::size_t reach(std::size_t offset);
  void load(std::size_t offset, std::size_t count, const std::byte* got);

  std::optional<Glance> glance(const Tolerance& tolerance, GlancedSteps* each);
  void sift(const Tolerance& tolerance, Sifted& out);
  // After sift(), for one input of the block.
  std::optional<Bracket> bracket(std::size_t i) const;

 private:
  enum class Method : std::uint8_t { fitted, wave, exact, bits };

  void start_fitted();
  void start_wave(const Stretch& stretch);
  const Piece& piece() const { return pieces_[current_]; }
  bool is_flat() const { return method_ == Method::fitted && piece().kind == Piece::Kind::flat; }
  bool is_unscreened() const { return piece().kind == Piece::Kind::unscreened; }
  void enclose_block();
  void enclose_flat();
  void enclose_exactly();
  void model_bits();
  void round_to_integers();

  const Function& function_;
  std::span<const Format* const> arguments_;
  ResultRules rules_;

  Run segment_;
  Point first_{};
  double spacing_ = 0;
  Method method_ = Method::fitted;
  std::vector<Piece> pieces_;
  std::size_t current_ = 0;
  PhaseTables phases_;

  std::size_t offset_ = 0;
  std::size_t count_ = 0;
  const std::byte* got_ = nullptr;
  bool enclosed_ = false;
  Enclosure enclosure_;
  WaveScratch wave_scratch_;
  std::array<BlockOf<double>, kMaxScalars> number_columns_;
  std::array<BlockOf<Bits>, kMaxScalars> bit_columns_;
  BlockOf<Bits> want_;
};

}  // namespace ulpgate
