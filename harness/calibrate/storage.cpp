// Recordings and verifications are CBOR documents, each in one Zstandard frame.
#include "harness/calibrate/storage.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/cache/files.h"
#include "harness/calibrate/compression.h"

namespace ulpgate::calibrate {
namespace {

using nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

constexpr int kFormat = 1;
constexpr std::size_t kMaxDocumentBytes = std::size_t{512} << 20;

// An interrupted write leaves the old file as it was.
void write_file(const std::string& path, std::span<const std::byte> bytes) {
  const std::string draft = path + ".new";
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()),
             static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file || std::rename(draft.c_str(), path.c_str()) != 0) {
    throw UsageError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

void append_file(const std::string& path, Bytes& bytes) {
  const std::optional<std::string> contents = file_contents(path);
  if (!contents) throw UsageError(fmt::format("cannot read {}", path));
  bytes.insert(bytes.end(), contents->begin(), contents->end());
}

void require(bool condition, const char* problem) {
  if (!condition) throw UsageError(problem);
}

// The CBOR library recurses without a limit, into containers and into items of unstated length.
void require_shallow(const Bytes& bytes) {
  constexpr std::size_t kDeepest = 16;
  enum Kind { kBytes = 2, kText, kArray, kMap };
  std::vector<std::uint64_t> items_left{1};
  for (std::size_t at = 0; !items_left.empty() && at < bytes.size();) {
    const int kind = bytes[at] >> 5;
    const int code = bytes[at++] & 31;
    require(code < 28 && items_left.size() <= kDeepest, "it is nested too deeply");
    std::uint64_t length = code < 24 ? code : 0;
    for (int i = code < 24 ? 0 : 1 << (code - 24); i > 0 && at < bytes.size(); --i) {
      length = length << 8 | bytes[at++];
    }
    length = std::min<std::uint64_t>(length, bytes.size());
    --items_left.back();
    if (kind == kBytes || kind == kText) at += length;
    if (kind == kArray || kind == kMap) items_left.push_back(kind == kMap ? 2 * length : length);
    while (!items_left.empty() && items_left.back() == 0) items_left.pop_back();
  }
}

Bytes encode(const Identity& card, json document) {
  document["format"] = kFormat;
  document["card"] = card.name;
  document["driver"] = card.driver;
  document["toolchain"] = card.toolchain;
  document["architecture"] = card.architecture;
  document["hardware"] = card.is_hardware;
  return compress(json::to_cbor(document));
}

template <class Result>
Result decode(const Bytes& frame, const std::string& path, Result (*read)(const json&)) {
  try {
    const std::optional<Bytes> bytes = decompress(frame, kMaxDocumentBytes);
    require(bytes.has_value(), "it is damaged, or a part of it is missing");
    require_shallow(*bytes);
    const json document = json::from_cbor(*bytes);
    require(document.at("format") == kFormat, "it is in the format of a later release");
    Result result = read(document);
    result.card = {document.at("card"), document.at("driver"), document.at("toolchain"),
                   document.at("architecture"), document.at("hardware")};
    return result;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("cannot use {}: {}", path, error.what()));
  }
}

const Form& form_of(const json& item) { return form_named(item.at("form").get<std::string>()); }

void require_operands(const Form& form, std::size_t count) {
  require(count == (form.is_division() ? 2 : 1), "an input has the wrong number of operands");
}

json json_of(const Track& track) {
  json item{{"form", track.form->name}, {"count", track.batch.count()}};
  for (const Ramp& ramp : track.batch.operands) item["ramps"].push_back({ramp.first, ramp.stride});
  if (track.row) item["row"] = *track.row;
  item["results"] = json::binary(track.packed);
  return item;
}

Recording read_recording(const json& document) {
  Recording recording;
  for (const json& item : document.at("tracks")) {
    Track track{.form = &form_of(item), .packed = item.at("results").get_binary()};
    if (item.contains("row")) track.row = item.at("row").get<std::size_t>();
    for (const json& ramp : item.at("ramps")) {
      track.batch.operands.push_back({ramp.at(0), ramp.at(1), item.at("count")});
    }
    require_operands(*track.form, track.batch.operands.size());
    require(track.batch.count() <= kMaxBatch, "a track is too long");
    recording.tracks.push_back(std::move(track));
  }
  return recording;
}

json json_of(const FormCheck& check) {
  json samples = json::array();
  for (const Mismatch& sample : check.comparison.samples) {
    samples.push_back({sample.operands, sample.card, sample.profile});
  }
  return {{"form", check.form->name},
          {"checked", check.comparison.checked},
          {"mismatches", check.comparison.mismatches},
          {"error", check.comparison.error},
          {"samples", samples},
          {"digests", check.digests}};
}

Verification read_verification(const json& document) {
  Verification verification{.input_bits = document.at("input_bits")};
  require(verification.input_bits >= kLeastInputBits && verification.input_bits <= kAllInputBits,
          "its number of inputs is out of range");
  for (const json& item : document.at("checks")) {
    FormCheck check{&form_of(item),
                    {.checked = item.at("checked"),
                     .mismatches = item.at("mismatches"),
                     .error = item.at("error")},
                    item.at("digests")};
    for (const json& sample : item.at("samples")) {
      require_operands(*check.form, sample.at(0).size());
      check.comparison.samples.push_back({sample.at(0), sample.at(1), sample.at(2)});
    }
    verification.checks.push_back(std::move(check));
  }
  return verification;
}

}  // namespace

void Folder::prepare() const {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) throw UsageError(fmt::format("cannot create {}: {}", path_, error.message()));
  const std::string trial = path_ + "/.writable";
  write_file(trial, {});
  std::remove(trial.c_str());
}

std::string Folder::part_path(int number) const {
  return fmt::format("{}/recording.zst.{}", path_, number);
}

bool Folder::has_recording() const { return exists(part_path(1)); }

std::size_t Folder::save(const Recording& recording, std::size_t part_bytes) const {
  json document;
  for (const Track& track : recording.tracks) document["tracks"].push_back(json_of(track));
  const Bytes frame = encode(recording.card, std::move(document));
  int number = 1;
  for (std::size_t start = 0; start < frame.size(); start += part_bytes) {
    const auto part = std::span(frame).subspan(start, std::min(part_bytes, frame.size() - start));
    write_file(part_path(number++), std::as_bytes(part));
  }
  // What is left of a longer recording would be read as the rest of this one.
  while (std::remove(part_path(number).c_str()) == 0) ++number;
  return frame.size();
}

Recording Folder::load_recording() const {
  Bytes frame;
  for (int number = 1; number == 1 || exists(part_path(number)); ++number) {
    append_file(part_path(number), frame);
  }
  return decode(frame, path_ + "/recording.zst.*", read_recording);
}

bool Folder::has_verification() const { return exists(verification_path()); }

void Folder::save(const Verification& verification) const {
  json document{{"input_bits", verification.input_bits}, {"checks", json::array()}};
  for (const FormCheck& check : verification.checks) document["checks"].push_back(json_of(check));
  const Bytes frame = encode(verification.card, std::move(document));
  write_file(verification_path(), std::as_bytes(std::span(frame)));
}

Verification Folder::load_verification() const {
  Bytes frame;
  append_file(verification_path(), frame);
  return decode(frame, verification_path(), read_verification);
}

void Folder::save(const sfu::Profile& profile) const {
  const std::string text = sfu::to_text(profile);
  write_file(profile_path(), std::as_bytes(std::span(text)));
}

}  // namespace ulpgate::calibrate
