// The inputs of a block by argument, which the screens of all results share.
#pragma once

#include "reference/screen/enclosure.h"

namespace ulpgate {

// One argument's values along a span; see BlockInputs::start.
void write_numbers(const Format& format, Bits first, Bits stride, std::size_t count, double* out);
void write_encodings(Bits first, Bits stride, std::size_t count, Bits* out);

class BlockInputs {
 public:
  // The formats outlive this.
  explicit BlockInputs(std::span<const Format* const> formats) : formats_(formats) {}

  // A span is a segment, or several whose values are normal and of one sign. Its stride is zero
  // where flushing makes all of its inputs the same.
  void start(const Run& span);
  void load(std::size_t offset, std::size_t count);

  std::span<const Format* const> formats() const { return formats_; }
  const Run& span() const { return span_; }
  std::size_t offset() const { return offset_; }
  std::size_t count() const { return count_; }
  // These are written when they are first asked for.
  DoubleColumns numbers();
  BitColumns encodings();

 private:
  template <class Element>
  struct Store {
    std::array<BlockOf<Element>, kMaxScalars> columns;
    bool has_fixed = false;
    bool has_axis = false;
  };

  template <class Element>
  std::array<const Element*, kMaxScalars> written(Store<Element>& store);

  std::span<const Format* const> formats_;
  Run span_;
  std::size_t offset_ = 0;
  std::size_t count_ = 0;
  Store<double> numbers_;
  Store<Bits> encodings_;
};

}  // namespace ulpgate
