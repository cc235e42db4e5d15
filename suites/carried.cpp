#include "suites/carried.h"

#include "suites/cuda_bounds.h"

namespace ulpgate::carried {

constexpr std::uint64_t kSpecialOneIn = 16;

Bits draw_special(Random& random, const Format& format) {
  const Bits extreme = format.is_floating() ? format.infinity() : format.sign_bit() - 1;
  const std::array<Bits, 3> magnitudes{0, 1, extreme};
  return magnitudes[random.below(magnitudes.size())] | random.below(2) * format.sign_bit();
}

Bits draw(Random& random, const Type& type) {
  if (type.name.ends_with("x2")) {
    const Type& part = type.name == f16x2.name ? f16 : bf16;
    const Bits low = draw(random, part);
    return draw(random, part) << part.format->width | low;
  }
  const Format& format = *type.format;
  const Bits bits = random.bits() & format.mask();
  if (random.below(kSpecialOneIn) == 0) return draw_special(random, format);
  if (!format.is_floating()) return bits;
  const std::uint64_t kind = random.below(8);
  if (kind < 2) return bits | format.infinity();
  return kind == 2 ? bits & ~format.infinity() : bits;
}

Binding exactly(std::string callable, std::string header, std::string_view source,
                const Type& type) {
  std::vector<std::string> headers{std::move(header)};
  if (type.name.find(f16.name) != std::string_view::npos) {
    headers.insert(headers.begin(), {"cuda_fp16.h", "cuda_bf16.h"});
  }
  return {.callable = std::move(callable),
          .headers = std::move(headers),
          .bound = steps(0, source),
          // Early 12.x toolkits have no bfloat16 functions for older GPUs.
          .least_architecture = type.name.starts_with(bf16.name) ? 80 : 0};
}

}  // namespace ulpgate::carried
