#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "host/c/errors.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/explain.hpp"
#include "softlock/legend_file.hpp"
#include "softlock/repair.hpp"
#include "softlock/softlock.h"

/// The validator, and what it lends to its caller.
struct softlock_validator {  // NOLINT(readability-identifier-naming)
  softlock::Validator validator;
  std::vector<std::string> rule_names{};
  std::vector<softlock::Verdict> verdicts{};
  std::string explanation{};
  std::vector<softlock_edit> edits{};
};

namespace softlock::c {
namespace {

static_assert(SOFTLOCK_RULE_START == rule::start && SOFTLOCK_RULE_GOAL == rule::goal &&
              SOFTLOCK_RULE_DOWNSTREAM == rule::downstream && SOFTLOCK_RULE_UNWINNABLE == rule::unwinnable &&
              SOFTLOCK_RULE_DEAD_END == rule::dead_end && SOFTLOCK_RULE_MISSABLE == rule::missable &&
              SOFTLOCK_RULE_UNREACHABLE == rule::unreachable &&
              SOFTLOCK_RULE_DISCONNECTED == rule::disconnected);

/// Takes a legend file's text or a preset's name. Every legend has a '=', and no name has.
Legend legend_of(std::string_view text) {
  if (text.find_first_of("=\n") != std::string_view::npos) return parse_legend(text);
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) {
    if (preset.name == text) return parse_legend(preset.toml, std::string(text));
    names.push_back(preset.name);
  }
  throw Error(ErrorCode::bad_legend,
              io::excerpt(text) + " is neither the text of a legend file nor a preset; the presets are " +
                  io::join(names, ", "));
}

Options options_of(const softlock_options& given, const Legend& legend) {
  Options options{.threads = given.threads};
  if (given.rules != nullptr) options.rules = parse_rules(given.rules, legend);
  if (given.backend != nullptr) options.backend = given.backend;
  if (given.budget != 0) options.budget = given.budget;
  return options;
}

/// Calls `visit` with a value of the type that a tile is stored as.
template <class Visit>
auto with_integer(softlock_tile_type type, Visit visit) {
  switch (type) {
    case SOFTLOCK_CHAR8:
    case SOFTLOCK_UINT8: return visit(std::uint8_t{});
    case SOFTLOCK_CHAR16:
    case SOFTLOCK_UINT16: return visit(std::uint16_t{});
    case SOFTLOCK_CHAR32:
    case SOFTLOCK_UINT32: return visit(std::uint32_t{});
    case SOFTLOCK_UINT64: return visit(std::uint64_t{});
    case SOFTLOCK_INT8: return visit(std::int8_t{});
    case SOFTLOCK_INT16: return visit(std::int16_t{});
    case SOFTLOCK_INT32: return visit(std::int32_t{});
    case SOFTLOCK_INT64: return visit(std::int64_t{});
    default: throw Error(ErrorCode::bad_batch, "there is no tile type " + std::to_string(type));
  }
}

/// `results` is where the caller wants one for each level. Like the tiles, it may be null if there are none.
TileBatch batch_of(const Legend& legend, const void* tiles, softlock_tile_type type, Shape shape,
                   const void* results, const char* results_name) {
  if (shape.count > 0) {
    required(tiles, "tiles");
    required(results, results_name);
  }
  const Alphabet alphabet = type <= SOFTLOCK_CHAR32 ? Alphabet::characters : Alphabet::ids;
  const TileBatch batch = with_integer(type, [&]<class Integer>(Integer) {
    return TileBatch::of(static_cast<const Integer*>(tiles), shape, alphabet);
  });
  if (alphabet == Alphabet::characters && legend.spec().tiles.empty()) {
    throw Error(ErrorCode::bad_batch,
                "the tiles are characters, but the legend has no [tiles]; pass ids with an integer type, "
                "such as SOFTLOCK_UINT8");
  }
  return batch;
}

softlock_verdict verdict_of(const Verdict& verdict) {
  return {verdict.passed() ? 1U : 0U, verdict.broken, verdict.undecided,
          verdict.status == Status::invalid ? 1U : 0U};
}

MetricSet one_metric(const char* name, const Legend& legend) {
  const MetricSet metrics = parse_metrics(required(name, "metric"), legend);
  if (std::has_single_bit(metrics)) return metrics;
  throw Error(ErrorCode::bad_option, io::excerpt(name) + " names several metrics; ask for one at a time");
}

std::vector<double> measure(Validator& validator, const TileBatch& batch, MetricSet metric) {
  // An invalid level's count is 0, which would pass for a result. Only levels with that value are decoded.
  const double unmeasured = value_of({}, metric);
  std::vector<TileCode> codes;
  std::vector<double> values;
  for (const Metrics& metrics : validator.measure(batch, metric)) {
    const std::size_t level = values.size();
    values.push_back(value_of(metrics, metric));
    if (values.back() != unmeasured) continue;
    codes.resize(batch.shape.area());
    validator.decode(batch.slice(level, 1), codes);
    if (std::ranges::count(codes, unknown_tile) != 0) values.back() = std::nan("");
  }
  return values;
}

softlock_edit edit_of(const Edit& edit) {
  const char* kind =
      edit_names.at(static_cast<std::size_t>(edit.kind)).data();  // A literal, so it has a NUL.
  return {kind, edit.old_value, edit.new_value, edit.row, edit.column, edit.from_row, edit.from_column};
}

}  // namespace
}  // namespace softlock::c

using namespace softlock;
using namespace softlock::c;

const char* softlock_version() { return SOFTLOCK_VERSION; }

const char* softlock_last_error() { return last_error().data(); }

softlock_error softlock_create(const char* legend, const softlock_options* options,
                               softlock_validator** validator) {
  return guarded([&] {
    *required(validator, "validator") = nullptr;
    const Legend parsed = legend == nullptr ? Legend() : legend_of(legend);
    const auto names = parsed.names_of(rule::all | parsed.house_rules());
    *validator = new softlock_validator{
        Validator(parsed, options_of(options == nullptr ? softlock_options{} : *options, parsed)),
        {names.begin(), names.end()}};
  });
}

void softlock_destroy(softlock_validator* validator) { delete validator; }

const char* softlock_rule_name(const softlock_validator* validator, uint32_t bit) {
  return validator != nullptr && bit < validator->rule_names.size() ? validator->rule_names[bit].c_str()
                                                                    : nullptr;
}

softlock_error softlock_check(softlock_validator* validator, const void* tiles, softlock_tile_type type,
                              size_t count, size_t height, size_t width, softlock_verdict* verdicts) {
  return guarded([&] {
    softlock_validator& self = *required(validator, "validator");
    const TileBatch batch =
        batch_of(self.validator.legend(), tiles, type, {count, height, width}, verdicts, "verdicts");
    self.verdicts.resize(count);
    self.validator.check(batch, self.verdicts);
    std::ranges::transform(self.verdicts, verdicts, verdict_of);
  });
}

softlock_error softlock_measure(softlock_validator* validator, const void* tiles, softlock_tile_type type,
                                size_t count, size_t height, size_t width, const char* metric,
                                double* values) {
  return guarded([&] {
    Validator& judge = required(validator, "validator")->validator;
    const TileBatch batch = batch_of(judge.legend(), tiles, type, {count, height, width}, values, "values");
    std::ranges::copy(measure(judge, batch, one_metric(metric, judge.legend())), values);
  });
}

softlock_error softlock_explain(softlock_validator* validator, const void* tiles, softlock_tile_type type,
                                size_t height, size_t width, const char** json) {
  return guarded([&] {
    softlock_validator& self = *required(validator, "validator");
    self.explanation = to_json(explain(
        self.validator, batch_of(self.validator.legend(), tiles, type, {1, height, width}, json, "json")));
    *json = self.explanation.c_str();
  });
}

softlock_error softlock_repair(softlock_validator* validator, void* tiles, softlock_tile_type type,
                               size_t count, size_t height, size_t width, softlock_repair_result* results) {
  return guarded([&] {
    softlock_validator& self = *required(validator, "validator");
    const std::vector<Repair> repairs = self.validator.repair(
        batch_of(self.validator.legend(), tiles, type, {count, height, width}, results, "results"));
    std::vector<softlock_edit> edits;
    for (const Repair& repair : repairs)
      std::ranges::transform(repair.edits, std::back_inserter(edits), edit_of);
    self.edits = std::move(edits);  // Nothing can fail from here on.

    const softlock_edit* next = self.edits.data();
    for (std::size_t level = 0; level < count; ++level) {
      const Repair& repair = repairs[level];
      results[level] = {repair.passed ? 1U : 0U, repair.fewest ? 1U : 0U, repair.edits.size(), next};
      next += repair.edits.size();
      with_integer(type, [&]<class Integer>(Integer) {
        softlock::apply(
            repair, std::span(static_cast<Integer*>(tiles) + level * height * width, height * width), width);
      });
    }
  });
}
