// The files of a calibration's folder.
#pragma once

#include <string>

#include "harness/calibrate/recording.h"
#include "harness/calibrate/verify.h"

namespace ulpgate::calibrate {

// A recording is cut into files of this size, to pass through channels that refuse large ones.
inline constexpr std::size_t kPartBytes = std::size_t{15} << 20;

// Every member throws UsageError for a file that cannot be read or written, or is damaged.
class Folder {
 public:
  explicit Folder(std::string path) : path_(std::move(path)) {}

  // Creates the folder and tries writing to it, before time on a card is spent.
  void prepare() const;

  bool has_recording() const;
  // Returns the number of bytes written.
  std::size_t save(const Recording& recording, std::size_t part_bytes = kPartBytes) const;
  Recording load_recording() const;

  bool has_verification() const;
  void save(const Verification& verification) const;
  Verification load_verification() const;

  void save(const sfu::Profile& profile) const;
  std::string profile_path() const { return path_ + "/profile.sfu"; }
  const std::string& path() const { return path_; }

 private:
  std::string part_path(int number) const;
  std::string verification_path() const { return path_ + "/verification.zst"; }

  std::string path_;
};

}  // namespace ulpgate::calibrate
