#include "host/report/records.hpp"

#include <bit>
#include <charconv>
#include <nlohmann/json.hpp>

#include "host/formats/strings.hpp"
#include "host/report/tally.hpp"

namespace softlock::report {
namespace {

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string(text);
  std::string field = "\"";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field + "\"";
}

}  // namespace

std::string json_string(std::string_view text) {
  constexpr bool ascii_only = true;
  return nlohmann::json(text).dump(-1, ' ', ascii_only, nlohmann::json::error_handler_t::replace);
}

std::string json_rules(Rules rules) {
  return rules == 0 ? "[]" : "[\"" + io::join(names_of(rules), "\", \"") + "\"]";
}

std::string csv_path(const std::string& path) {
  const bool like_a_formula = path != "-" && path.find_first_of("=+-@ ") == 0;
  return csv_field(io::printable(like_a_formula ? "./" + path : path));
}

RecordWriter::RecordWriter(io::Output& output, Format format, Legend legend)
    : output_(output), format_(format), legend_(std::move(legend)) {
  if (format == Format::csv) output.write("file,level,pass,broken,undecided,invalid\n");
}

std::string RecordWriter::ending(Verdict verdict, const std::string& why_invalid) const {
  const std::string pass = verdict.passed() ? "true" : "false";
  if (format_ == Format::csv) {
    return "," + pass + "," + io::join(names_of(verdict.broken), " ") + "," +
           io::join(names_of(verdict.undecided), " ") + "," + csv_field(why_invalid) + "\n";
  }
  std::string text = ", \"pass\": " + pass + ", \"broken\": " + json_rules(verdict.broken) +
                     ", \"undecided\": " + json_rules(verdict.undecided);
  if (verdict.status != Status::judged) text += R"(, "invalid": true, "cause": )" + json_string(why_invalid);
  return text + "}\n";
}

void RecordWriter::write(const Chunk& chunk, std::span<const Verdict> verdicts) {
  if (chunk.first == 0) {
    const std::string& file = chunk.source->name;
    opening_ =
        format_ == Format::csv ? csv_path(file) + "," : "{\"file\": " + json_string(file) + ", \"level\": ";
  }
  std::array<char, 20> digits{};
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict verdict = verdicts[i];
    output_.write(opening_);
    output_.write(
        {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), chunk.first + i).ptr});
    if (verdict.status != Status::judged) {
      output_.write(ending(verdict, chunk.why_invalid(i, legend_)));
    } else if (verdict.undecided != 0 || verdict.broken >= decided_endings_.size()) {
      output_.write(ending(verdict, {}));
    } else {
      std::string& known = decided_endings_[verdict.broken];
      if (known.empty()) known = ending(verdict, {});
      output_.write(known);
    }
  }
}

io::NpyWriter verdict_array(io::Output& output) {
  static_assert(sizeof(Verdict) == 3 * sizeof(std::uint32_t) && std::endian::native == std::endian::little);
  return {output, "[('broken', '<u4'), ('undecided', '<u4'), ('status', '<u4')]", {}};
}

}  // namespace softlock::report
