#include "host/io/formats/json_axes.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "host/io/formats/grid.hpp"

namespace softlock::io {
namespace {

/// Takes the parser's events, up to the end of the first value or the first error.
class AxisEvents {
 public:
  bool start_array(std::size_t) {
    if (objects_ > 0) return true;
    deepest_ = std::max(deepest_, ++depth_);
    list_.clear();
    return depth_ <= most_depth;
  }

  bool end_array() {
    if (objects_ > 0) return true;
    if (depth_ == 3) end_innermost_list();
    if (depth_ == 2) ++outer_lists_;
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
    if (depth_ > 0 && (depth_ > 2 || only_character(text))) return tile(-1);
    ++votes_[std::max<std::size_t>(depth_ + 1, 2)];
    return true;
  }

  bool start_object(std::size_t) { return ++objects_, true; }
  bool end_object() { return --objects_, true; }
  static bool null() { return true; }
  static bool key(const std::string&) { return true; }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const std::exception&) { return false; }

  [[nodiscard]] JsonAxes result(bool closed) const {
    if (level_strings_) return {3, true, closed};
    if (votes_.empty()) return {deepest_, false, closed};
    const std::size_t count = std::ranges::max_element(votes_, {}, &Votes::value_type::second)->first;
    const bool single = lengths_ == std::set<std::size_t>{1};
    const bool one_hot = lengths_.size() == 1 && all_one_hot_ && (!closed || hot_.size() > 1);
    // A list of levels that are all one tile is not taken for a column.
    return {count, votes_.size() == 1, closed,
            count == 3 && (single || one_hot) && inner_lists_ > outer_lists_};
  }

 private:
  using Votes = std::map<std::size_t, std::size_t>;
  static constexpr std::size_t most_depth = 100;

  bool tile(double value) {
    if (objects_ > 0) return true;
    ++votes_[depth_];
    list_.push_back(value);
    return true;
  }

  void end_innermost_list() {
    ++inner_lists_;
    lengths_.insert(list_.size());
    hot_.insert(std::ranges::find(list_, 1.0) - list_.begin());
    all_one_hot_ = all_one_hot_ && std::ranges::count(list_, 1.0) == 1 &&
                   std::ranges::count(list_, 0.0) + 1 == std::ssize(list_);
  }

  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t objects_ = 0;
  Votes votes_;
  bool level_strings_ = false;

  std::vector<double> list_;  ///< The tiles of the list that is open.
  std::size_t outer_lists_ = 0;
  std::size_t inner_lists_ = 0;
  std::set<std::size_t> lengths_;
  std::set<std::ptrdiff_t> hot_;
  bool all_one_hot_ = true;
};

}  // namespace

JsonAxes axes_of_json(std::string_view head) {
  AxisEvents events;
  const bool closed = nlohmann::json::sax_parse(head.data(), head.data() + head.size(), &events,
                                                nlohmann::json::input_format_t::json, /*strict=*/false);
  return events.result(closed);
}

bool has_several_lines(std::string_view text) {
  return trimmed(text).find_first_of("\r\n") != std::string_view::npos;
}

}  // namespace softlock::io
