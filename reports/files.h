// Reads users' text files and writes reports, without ever leaving half a file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ulpgate {

// The path that stands for standard output.
inline constexpr std::string_view kStandardOutput = "-";

// These throw UsageError, naming the file.

enum class Terminator : bool { refused, allowed };  // A NUL as the file's last byte.

// Drops a byte order mark, and refuses a file larger than `limit_mib` or one that is not text.
std::string read_text(const std::string& path, std::size_t limit_mib,
                      Terminator terminator = Terminator::refused);

// Finds out, without changing the file, whether write_text would be refused.
void check_writable(const std::string& path);
// The file keeps its old content until the new one is complete and on the disk.
void write_text(const std::string& path, std::string_view text);

bool same_file(const std::string& a, const std::string& b);

// The line, from 1, that holds a byte.
std::size_t line_at(std::string_view text, std::size_t offset);

}  // namespace ulpgate
