// Reads, writes and names profiles. Every format version stays readable: users keep these files.
#include "harness/device/cpu/sfu/profile.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "reference/errors.h"

namespace ulpgate::sfu {
namespace {

constexpr std::string_view kMagic = "ulpgate-sfu-profile";
constexpr std::string_view kNominalFile = "nominal.sfu";
constexpr std::string_view kBlanks = " \t\r";
constexpr std::array<std::string_view, 3> kOrigins{"nominal", "fitted", "measured"};
constexpr std::size_t kMaxFileBytes = 1 << 20;

std::string digest_of(const Profile& profile) {
  static_assert(std::has_unique_object_representations_v<Row>);
  return fmt::format("{:016x}", XXH64(profile.rows.data(), sizeof profile.rows, 0));
}

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return text.find_first_not_of(' ') == std::string::npos ? "unknown" : text;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  line = trimmed(line.substr(word.size()));
  return word;
}

template <class Integer>
bool take_integer(std::string_view& line, Integer& value) {
  const std::string_view word = take_word(line);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size();
}

class Lines {
 public:
  Lines(std::string_view text, std::string_view file) : rest_(text), file_(file) {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
  }

  // Skips comments and blank lines. Empty at the end of the file.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::size_t length = std::min(rest_.find_first_of("\r\n"), rest_.size());
      const std::string_view line = trimmed(rest_.substr(0, length));
      rest_.remove_prefix(length);
      if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
      ++number_;
      if (!line.empty() && line.front() != '#') return line;
    }
    return {};
  }

  std::string_view value_of(std::string_view key) {
    std::string_view line = next();
    if (take_word(line) != key || line.empty()) fail(fmt::format("expected '{}' and a value", key));
    return line;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw UsageError(fmt::format("{}:{}: {}", file_, std::max(number_, 1), problem));
  }

 private:
  std::string_view rest_;
  std::string_view file_;
  int number_ = 0;
};

void read_header(Lines& lines, Profile& profile) {
  std::string_view first = lines.next();
  if (take_word(first) != kMagic) {
    lines.fail(fmt::format("not an SFU profile, which is UTF-8 text that starts '{}'", kMagic));
  }
  if (first != "1") lines.fail("this release reads only format 1 of SFU profiles");
  const auto* origin = std::find(kOrigins.begin(), kOrigins.end(), lines.value_of("origin"));
  if (origin == kOrigins.end()) lines.fail("the origin must be nominal, fitted or measured");
  profile.origin = static_cast<Origin>(origin - kOrigins.begin());
  profile.card = lines.value_of("card");
  profile.driver = lines.value_of("driver");
  profile.verification = lines.value_of("verification");
}

void read_table(Lines& lines, const Table& table, Profile& profile) {
  if (lines.value_of("table") != table.name) {
    lines.fail(fmt::format("expected 'table {}'", table.name));
  }
  for (std::size_t index = 0; index < table.rows; ++index) {
    Row& row = profile.rows[table.first_row + index];
    std::string_view line = lines.next();
    if (!take_integer(line, row.c0) || !take_integer(line, row.c1) || !take_integer(line, row.c2) ||
        !line.empty()) {
      lines.fail(fmt::format("expected three integers: row {} of the {} that {} has", index + 1,
                             table.rows, table.name));
    }
    if (!row.fits()) lines.fail("the coefficients must be below 2^42, 2^21 and 2^22 in magnitude");
  }
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxFileBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file.good()) throw UsageError(fmt::format("{}: over 1 MiB, so not an SFU profile", path));
  if (!file.eof()) {
    throw UsageError(fmt::format("cannot read SFU profile {}: {}", path, std::strerror(errno)));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace

std::string to_text(const Profile& profile) {
  std::string text = fmt::format(
      "{} 1\norigin {}\ncard {}\ndriver {}\nverification {}\n"
      "# Each row is c0, c1 and c2 of c0 + c1*x + c2*sq(x), in units of 2^-40.\n",
      kMagic, kOrigins[static_cast<std::size_t>(profile.origin)], on_one_line(profile.card),
      on_one_line(profile.driver), on_one_line(profile.verification));
  for (const Table& table : kTables) {
    text += fmt::format("table {}\n", table.name);
    for (std::size_t index = 0; index < table.rows; ++index) {
      const Row& row = profile.rows[table.first_row + index];
      text += fmt::format("{} {} {}\n", row.c0, row.c1, row.c2);
    }
  }
  return text + fmt::format("digest {}\n", digest_of(profile));
}

Profile parse_profile(std::string_view text, std::string_view file) {
  Lines lines(text, file);
  Profile profile;
  read_header(lines, profile);
  for (const Table& table : kTables) read_table(lines, table, profile);
  if (lines.value_of("digest") != digest_of(profile)) {
    lines.fail("the digest does not match the coefficients: the file was edited or damaged");
  }
  if (!lines.next().empty()) lines.fail("text after the digest");
  return profile;
}

Profile default_profile(const EmbeddedFiles& files) {
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".sfu") || name == kNominalFile) continue;
    Profile profile = parse_profile(text, name);
    if (is_measured(profile)) return profile;
  }
  return parse_profile(files.at(kNominalFile), kNominalFile);
}

std::shared_ptr<const Profile> load_profile(const std::string& path) {
  if (path.empty()) return std::make_shared<Profile>(default_profile(harness_files()));
  const std::string text =
      path == "nominal" ? std::string(harness_files().at(kNominalFile)) : read_file(path);
  return std::make_shared<Profile>(parse_profile(text, path));
}

std::string name_of(const Profile& profile) {
  const std::string digest = digest_of(profile).substr(0, 8);
  if (profile.origin == Origin::nominal) return fmt::format("nominal ({})", digest);
  return fmt::format("{}{} ({})", is_measured(profile) ? "" : "unverified fit to ", profile.card,
                     digest);
}

bool is_measured(const Profile& profile) { return profile.origin == Origin::measured; }

}  // namespace ulpgate::sfu
