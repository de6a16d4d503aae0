#include "host/render/report/ci_log.hpp"

#include <filesystem>

#include "host/io/formats/paths.hpp"
#include "host/render/json_record.hpp"

namespace softlock::report {
namespace {

using detail::Json;

/// With %XX for each byte that `is_special`.
template <class IsSpecial>
std::string percent_encoded(std::string_view text, IsSpecial is_special) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char byte : text) {
    const auto bits = static_cast<unsigned char>(byte);
    encoded += is_special(byte) ? std::string{'%', digits[bits >> 4], digits[bits & 15]} : std::string{byte};
  }
  return encoded;
}

/// Both formats want a path from the root of the repository, which is where CI runs its commands.
class Paths {
 public:
  Paths() {
    std::error_code ignored;
    here_ = std::filesystem::current_path(ignored);
  }

  /// With forward slashes, and relative if it lies in the working directory.
  [[nodiscard]] std::string tidied(const std::string& given) const {
    std::filesystem::path path = io::path_of(given).lexically_normal();
    const std::filesystem::path relative = path.lexically_relative(here_);
    if (!relative.empty() && *relative.begin() != "..") path = relative;
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
  }

  [[nodiscard]] std::string uri(const std::string& given) const {
    const std::string path = tidied(given);
    const bool absolute = io::path_of(path).is_absolute();
    const std::string_view plain = absolute ? "0123456789-._~/:" : "0123456789-._~/";
    const char* scheme = !absolute ? "" : path.starts_with('/') ? "file://" : "file:///";
    return scheme + percent_encoded(path, [&](char byte) {
             return !io::is_letter(byte) && plain.find(byte) == std::string_view::npos;
           });
  }

 private:
  std::filesystem::path here_;
};

const char* severity_of(const Annotation& annotation) {
  return annotation.sort == Annotation::Sort::undecided ? "warning" : "error";
}

class GitHubLog final : public CiLog {
 public:
  GitHubLog(Annotator annotator, io::Output& output) : CiLog(std::move(annotator)), output_(output) {}

  void finish(const Tally& tally, const std::vector<std::string>& errors) override {
    for (const std::string& error : errors) output_.write("::error title=softlock::" + data(error) + "\n");
    // This line has no file name, since the runner would obey a command hidden anywhere in it.
    output_.write(io::counted(tally.levels(), "level") + ": " + tally.totals() + "\n");
  }

 private:
  /// The runner decodes these, so that `file=` names the file even if it has a line break.
  static std::string escaped(std::string_view text, std::string_view special) {
    return io::printable(
        percent_encoded(text, [&](char byte) { return special.find(byte) != std::string_view::npos; }));
  }
  static std::string data(std::string_view text) { return escaped(io::printable(text), "%"); }
  static std::string property(std::string_view text) { return escaped(text, "%\r\n:,"); }

  void add(const Annotation& annotation, const std::string& message, std::uint64_t /*level*/) override {
    const FilePlace& place = annotation.places.front();
    std::string command = std::string("::") + severity_of(annotation) + " ";
    if (place.path != "-") {
      command += "file=" + property(paths_.tidied(place.path)) + ",";
      if (place.line != 0) command += "line=" + std::to_string(place.line) + ",";
      if (place.column != 0) command += "col=" + std::to_string(place.column) + ",";
    }
    output_.write(command + "title=" + property("softlock: " + annotation.rules) + "::" + data(message) +
                  "\n");
  }

  io::Output& output_;
  Paths paths_;
};

/// By the bits of the built-in rules.
constexpr std::array<const char*, rule_names.size()> rule_summaries = {
    "The level does not have exactly one start.",
    "The level has no goal.",
    "A lock's key lies where it cannot be carried back to the lock.",
    "No play wins.",
    "A player who collects every free key can still get stuck.",
    "A player who walks past a key can get stuck.",
    "No play enters some key, door or goal.",
    "The level falls into several regions."};

/// One run, whose results have a line each.
class SarifLog final : public CiLog {
 public:
  SarifLog(Annotator annotator, io::Output& output, const Legend& legend, Rules rules)
      : CiLog(std::move(annotator)), output_(output) {
    std::map<std::string_view, const char*> summaries = {
        {"invalid", "The level could not be read, and was not judged."},
        {"undecided", "A search ran out of budget, so the level does not pass."}};
    for (const std::string_view name : legend.names_of(rules)) {
      const auto bit = static_cast<std::size_t>(std::ranges::find(rule_names, name) - rule_names.begin());
      summaries[name] = bit < rule_names.size() ? rule_summaries[bit] : "The level breaks a house rule.";
    }
    Json driver = {{"name", "softlock"}, {"version", SOFTLOCK_VERSION}};
    for (const auto& [name, summary] : summaries)
      driver["rules"].push_back({{"id", name}, {"shortDescription", {{"text", summary}}}});
    output_.write(R"({"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/)"
                  R"(sarif-schema-2.1.0.json","version":"2.1.0","runs":[{"tool":{"driver":)" +
                  detail::one_line(driver) + R"(},"columnKind":"unicodeCodePoints","results":[)");
  }

  void finish(const Tally& /*tally*/, const std::vector<std::string>& errors) override {
    Json invocation = {{"executionSuccessful", errors.empty()}};
    for (const std::string& error : errors)
      invocation["toolExecutionNotifications"].push_back(
          {{"level", "error"}, {"message", message_of(error)}});
    output_.write("\n],\"invocations\":[" + detail::one_line(invocation) + "]}]}\n");
  }

 private:
  /// A viewer would take {0} for a placeholder, and [a](b) for a link.
  static Json message_of(std::string_view text) {
    std::string plain;
    for (const char byte : io::printable(text)) {
      if (byte == '(' && plain.ends_with(']')) plain += ' ';
      plain.append(byte == '{' || byte == '}' ? 2 : 1, byte);
    }
    return {{"text", plain}};
  }

  [[nodiscard]] Json location_of(const FilePlace& place) const {
    // GitHub wants a line for every result, so one that is about a whole file has its first.
    Json region = {{"startLine", std::max<std::uint64_t>(place.line, 1)}};
    if (place.column != 0) region.update({{"startColumn", place.column}, {"endColumn", place.column + 1}});
    return {
        {"physicalLocation", {{"artifactLocation", {{"uri", paths_.uri(place.path)}}}, {"region", region}}}};
  }

  void add(const Annotation& annotation, const std::string& message, std::uint64_t level) override {
    Json result = {
        {"ruleId", annotation.rule}, {"level", severity_of(annotation)}, {"message", message_of(message)}};
    const std::vector<FilePlace>& places = annotation.places;
    if (places.front().path != "-") result["locations"].push_back(location_of(places.front()));
    for (std::size_t i = 1; i < places.size(); ++i) {
      if (places[i].path == "-" || places[i].column == 0) continue;
      result["relatedLocations"].push_back(location_of(places[i]));
      result["relatedLocations"].back()["id"] = i;
    }
    result["properties"] = {{"levelIndex", level}};
    if (annotation.sort == Annotation::Sort::fault)
      result["properties"].update({{"broken", annotation.rules}, {"cause", annotation.kind}});
    output_.write(std::exchange(separator_, ",\n") + detail::one_line(result));
  }

  io::Output& output_;
  Paths paths_;
  const char* separator_ = "\n";
};

}  // namespace

void CiLog::write(const Chunk& chunk, std::span<const Verdict> verdicts) {
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].passed()) continue;
    for (const Annotation& annotation : annotator_.annotate(chunk, i, verdicts[i])) {
      const char* joint = annotation.sort == Annotation::Sort::invalid ? ", " : ": ";
      add(annotation, level_name(chunk, i) + joint + annotation.sentence, chunk.first + i);
    }
  }
}

std::unique_ptr<CiLog> open_ci_log(Format format, io::Output& output, const Legend& legend,
                                   const Options& options, const std::vector<std::string>& paths) {
  if (format == Format::github) return std::make_unique<GitHubLog>(Annotator(legend, options, paths), output);
  if (format != Format::sarif) return nullptr;
  return std::make_unique<SarifLog>(Annotator(legend, options, paths), output, legend, options.rules);
}

}  // namespace softlock::report
