#include "host/render/report/records.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/io/formats/strings.hpp"

namespace softlock::report {

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string(text);
  std::string field = "\"";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field + "\"";
}

std::string json_string(std::string_view text) {
  constexpr bool ascii_only = true;
  return nlohmann::json(text).dump(-1, ' ', ascii_only, nlohmann::json::error_handler_t::replace);
}

std::string from_json_string(std::string_view json) { return nlohmann::json::parse(json).get<std::string>(); }

std::string json_names(const std::vector<std::string_view>& names) {
  return names.empty() ? "[]" : "[\"" + io::join(names, "\", \"") + "\"]";
}

std::string csv_path(const std::string& path) {
  const bool like_a_formula = path != "-" && path.find_first_of("=+-@ ") == 0;
  return csv_field(io::printable(like_a_formula ? "./" + path : path));
}

RecordWriter::RecordWriter(io::Output& output, Format format, Legend legend, MetricSet metrics)
    : output_(output), format_(format), legend_(std::move(legend)), metrics_(each_metric(metrics, legend_)) {
  if (format != Format::csv) return;
  std::string header = "file,level,pass,broken,undecided,invalid";
  for (const NamedMetric& metric : metrics_) header.append(",").append(metric.name);
  output.write(header + "\n");
}

std::string RecordWriter::outcome(Verdict verdict, const Metrics& metrics,
                                  const std::string& why_invalid) const {
  const std::string pass = verdict.passed() ? "true" : "false";
  const std::vector<std::string_view> broken = legend_.names_of(verdict.broken);
  std::vector<std::string_view> undecided = legend_.names_of(verdict.undecided);
  for (const std::string_view name : names_of_undecided(metrics)) undecided.push_back(name);
  if (format_ == Format::csv) {
    return "," + pass + "," + io::join(broken, " ") + "," + io::join(undecided, " ") + "," +
           csv_field(why_invalid) + (metrics_.empty() ? "\n" : "");
  }
  std::string text = ", \"pass\": " + pass + ", \"broken\": " + json_names(broken) +
                     ", \"undecided\": " + json_names(undecided);
  if (verdict.status != Status::judged) text += R"(, "invalid": true, "cause": )" + json_string(why_invalid);
  return metrics_.empty() ? text + "}\n" : text;
}

void RecordWriter::write_metrics(const Metrics& metrics, bool valid) {
  const bool json = format_ == Format::jsonl;
  line_.clear();
  for (const auto [bit, name] : metrics_) {
    json ? line_.append(", \"").append(name).append("\": ") : line_.append(",");
    const double value = value_of(metrics, bit);
    std::array<char, 32> digits;
    char* const first = digits.data();
    if (!valid || std::isnan(value)) {
      if (json) line_.append("null");
    } else if (bit != metric::progress) {
      line_.append(first, std::to_chars(first, first + digits.size(), static_cast<std::int64_t>(value)).ptr);
    } else {
      line_.append(first, std::to_chars(first, first + digits.size(), value).ptr);
      if (value == 0 || value == 1) line_.append(".0");  // So that the column has one type.
    }
  }
  output_.write(line_.append(json ? "}\n" : "\n"));
}

void RecordWriter::write(const Chunk& chunk, std::span<const Verdict> verdicts,
                         std::span<const Metrics> metrics) {
  static constexpr Metrics unmeasured;
  if (chunk.first == 0) {
    const std::string& file = chunk.source->name;
    opening_ =
        format_ == Format::csv ? csv_path(file) + "," : "{\"file\": " + json_string(file) + ", \"level\": ";
  }
  std::array<char, 20> digits{};
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict verdict = verdicts[i];
    const Metrics& measured = metrics_.empty() ? unmeasured : metrics[i];
    output_.write(opening_);
    output_.write(
        {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), chunk.first + i).ptr});
    if (verdict.status != Status::judged) {
      output_.write(outcome(verdict, measured, chunk.why_invalid(i, legend_)));
    } else if ((verdict.undecided | measured.undecided) != 0 || verdict.broken >= decided_outcomes_.size()) {
      output_.write(outcome(verdict, measured, {}));
    } else {
      std::string& known = decided_outcomes_[verdict.broken];
      if (known.empty()) known = outcome(verdict, measured, {});
      output_.write(known);
    }
    if (!metrics_.empty()) write_metrics(measured, verdict.status == Status::judged);
  }
}

io::NpyWriter verdict_array(io::Output& output) {
  static_assert(sizeof(Verdict) == 3 * sizeof(std::uint32_t) && std::endian::native == std::endian::little);
  return {output, "[('broken', '<u4'), ('undecided', '<u4'), ('status', '<u4')]", {}};
}

}  // namespace softlock::report
