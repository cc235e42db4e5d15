#include "harness/calibrate/compression.h"

#include <zstd.h>

#include <memory>
#include <string>

#include "reference/errors.h"

namespace ulpgate::calibrate {

std::vector<std::uint8_t> compress(std::span<const std::uint8_t> bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::vector<std::uint8_t> frame(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw RunError(std::string("zstd: ") + ZSTD_getErrorName(size));
  return {frame.data(), frame.data() + size};
}

std::optional<std::vector<std::uint8_t>> decompress(std::span<const std::uint8_t> frame,
                                                    std::size_t limit) {
  // The sizes that stand for errors are past any limit.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > limit) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return bytes;
}

}  // namespace ulpgate::calibrate
