// Knows one result's exact values along a span without asking MPFR for each of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "reference/function.h"
#include "reference/screen/block_inputs.h"
#include "reference/screen/sift.h"
#include "reference/screen/wave.h"

namespace ulpgate {

// The exact value lies between these, in either order.
struct Bracket {
  Real one;
  Real other;
};

// It follows its inputs. Call start() after theirs; then for each block in order, reach(), load()
// after theirs, and any of the questions.
class Screen {
 public:
  // The first two arguments outlive the screen, and so does the estimator.
  Screen(const Function& function, BlockInputs& inputs, const ResultRules& rules,
         EstimatedPart estimated = {})
      : function_(function), inputs_(inputs), rules_(rules), estimated_(estimated) {}

  void start();
  // Where a block that starts at this offset must end at the latest.
  std::size_t reach(std::size_t offset);
  void load(const std::byte* got);

  bool knows_nothing() const { return piece().kind == Piece::Kind::unscreened; }
  std::optional<Glance> glance(const Tolerance& tolerance, GlancedSteps* each);
  int least_unit();  // No more than the ulp_exponent of any exact value.
  void sift(const Tolerance& tolerance, Sifted& out);
  // After sift(), for one input of the block.
  std::optional<Bracket> bracket(std::size_t i) const;

 private:
  enum class Method : std::uint8_t { fitted, wave, exact, bits };

  bool prefers_exact_path(const Stretch& stretch) const;
  void start_fitted();
  void start_wave(const Stretch& stretch, double spacing);
  const Piece& piece() const { return pieces_[current_]; }
  bool is_flat() const { return method_ == Method::fitted && piece().kind == Piece::Kind::flat; }
  bool has_one_answer() const { return method_ == Method::bits || !rules_.format->is_floating(); }
  std::optional<Glance> glance_at_flat(const Tolerance& tolerance, std::uint64_t most_steps) const;
  void enclose_block();
  void enclose_flat();
  void enclose_exactly();
  void write_answers();

  const Function& function_;
  BlockInputs& inputs_;
  ResultRules rules_;
  EstimatedPart estimated_;

  Method method_ = Method::fitted;
  std::vector<Piece> pieces_;
  std::size_t current_ = 0;
  PhaseTables phases_;

  const std::byte* got_ = nullptr;
  bool enclosed_ = false;
  bool answered_ = false;
  Enclosure enclosure_;
  WaveScratch wave_scratch_;
  BlockOf<Bits> answers_;
};

}  // namespace ulpgate
