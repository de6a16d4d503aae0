#include "host/io/formats/json_axes.hpp"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "host/io/formats/array_axes.hpp"
#include "host/io/formats/grid.hpp"

namespace softlock::io {
namespace {

/// Takes the parser's events, up to the end of the first value or the first error.
class AxisEvents {
 public:
  bool start_array(std::size_t) {
    if (objects_ > 0) return true;
    deepest_ = std::max(deepest_, ++depth_);
    tiles_.resize(rows_ * columns_);
    return depth_ <= most_depth;
  }

  bool end_array() {
    if (objects_ > 0) return true;
    if (depth_ == 3) end_innermost_list();
    if (depth_ == 2 && first_rows_ == 0) first_rows_ = rows_;
    --depth_;
    return true;
  }

  bool number_integer(std::int64_t number) { return tile(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) { return tile(static_cast<double>(number)); }
  bool number_float(double number, const std::string&) { return tile(number); }
  bool boolean(bool value) { return tile(value ? 1 : 0); }

  bool string(const std::string& text) {
    if (objects_ > 0) return true;
    level_strings_ = level_strings_ || (depth_ == 1 && has_several_lines(text));
    if (depth_ > 0 && (depth_ > 2 || only_character(text))) return tile(std::nan(""));
    ++votes_[std::max<std::size_t>(depth_ + 1, 2)];
    return true;
  }

  bool start_object(std::size_t) { return ++objects_, true; }
  bool end_object() { return --objects_, true; }
  static bool null() { return true; }
  static bool key(const std::string&) { return true; }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const std::exception&) { return false; }

  [[nodiscard]] JsonAxes result(bool closed, const Legend& legend) const {
    if (level_strings_) return {3, true, closed, false, true};
    if (votes_.empty()) return {deepest_, false, closed};
    const std::size_t count = std::ranges::max_element(votes_, {}, &Votes::value_type::second)->first;
    // A list of levels of one row is not taken for a level of one column.
    const std::size_t rows = first_rows_ != 0 ? first_rows_ : rows_;
    if (count != 3 || ragged_ || rows < 2)
      return {count, votes_.size() == 1, closed, false, count == 3 && (ragged_ || first_rows_ == 1)};
    const auto axis = [](std::size_t size, std::size_t step) {
      return Axis{size, static_cast<std::ptrdiff_t>(step * sizeof(double))};
    };
    const ArrayView array{reinterpret_cast<const char*>(tiles_.data()),
                          ScoreType::float64,
                          Alphabet::ids,
                          {axis(rows_ / rows, rows * columns_), axis(rows, columns_), axis(columns_, 1)}};
    const bool channels = as_one_level(array, &legend).has_value();
    return {count, votes_.size() == 1, closed, channels, !channels && !may_be_one_level(array, legend)};
  }

 private:
  using Votes = std::map<std::size_t, std::size_t>;
  static constexpr std::size_t most_depth = 100;

  bool tile(double value) {
    if (objects_ > 0) return true;
    ++votes_[depth_];
    tiles_.push_back(value);
    return true;
  }

  void end_innermost_list() {
    if (rows_ == 0) columns_ = tiles_.size();
    ragged_ = ragged_ || tiles_.size() != (rows_ + 1) * columns_;
    if (!ragged_) ++rows_;
  }

  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t objects_ = 0;
  Votes votes_;
  bool level_strings_ = false;

  // The lists at depth 3, as the rows of an array.
  std::vector<double> tiles_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t first_rows_ = 0;  ///< Those of the first list at depth 2, once it has ended.
  bool ragged_ = false;
};

}  // namespace

JsonAxes axes_of_json(std::string_view head, const Legend& legend) {
  AxisEvents events;
  const bool closed = nlohmann::json::sax_parse(head.data(), head.data() + head.size(), &events,
                                                nlohmann::json::input_format_t::json, /*strict=*/false);
  return events.result(closed, legend);
}

bool has_several_lines(std::string_view text) {
  return trimmed(text).find_first_of("\r\n") != std::string_view::npos;
}

}  // namespace softlock::io
