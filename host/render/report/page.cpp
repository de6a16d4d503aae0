#include "host/render/report/page.hpp"

#include <bit>

#include "host/render/causes.hpp"
#include "host/render/rooms/room_svg.hpp"

namespace softlock::report {
namespace {

using draw::Escaped;
using draw::Markup;
using io::with_commas;

constexpr std::size_t gallery_size = 12;

constexpr const char* style = R"(
body{font:15px/1.5 system-ui,sans-serif;color:#1f2937;background:#f8fafc;max-width:1180px;margin:0 auto;padding:24px}
h1{font-size:24px;margin:0;overflow-wrap:anywhere}h2{font-size:19px;margin:32px 0 8px}h3{font-size:15px;margin:0 0 6px}
.note{color:#57606e;margin:4px 0 12px}.grid{display:grid;grid-auto-flow:dense;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(var(--least),100%),1fr))}
.card{background:#fff;border:1px solid #e2e8f0;border-radius:8px;padding:14px;margin:0;overflow-wrap:anywhere}
.card>b{display:block;font-size:26px}.card p{margin:6px 0;font-size:14px}.card p b{color:#b91c1c}
.card>svg{max-width:100%;height:auto;display:block}.wide{grid-column:1/-1}.key{margin-bottom:14px}.scroll{overflow-x:auto;overflow-wrap:normal}
table{border-collapse:collapse;width:100%}th,td{padding:5px 10px;text-align:left;white-space:nowrap}
th{color:#57606e;font-weight:600}tr+tr{border-top:1px solid #eef2f6}.n{text-align:right;font-variant-numeric:tabular-nums}
.bar{width:45%;min-width:80px}.bar div{height:12px;background:#dc2626;border-radius:2px}
)";

/// A rule and a kind of cause.
using Sort = std::pair<Rules, std::string>;

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return io::with_decimals(whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole), 1) +
         "%";
}

class Page {
 public:
  Page(const Validator& validator, const Tally& tally) : validator_(validator), tally_(tally) {}

  std::string write(const MetricTally& metrics, const FailureSample& failures) {
    const std::string title = io::counted(tally_.levels(), "level") + " in " + tally_.where();
    html_
        << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        << R"(<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">)"
        << "<title>softlock: " << Escaped{title} << "</title><style>" << style
        << "</style></head>\n<body><h1>" << Escaped{title} << "</h1>\n";
    write_totals();
    write_rules();
    const std::vector<const Failure*> sample = failures.sample();
    sort_by_cause(sample);
    if (!sample.empty()) write_causes(sample.size());
    html_ << "<h2>Metrics</h2><div class=\"grid\" style=\"--least:440px\">\n";
    for (const Histogram& metric : metrics.metrics) write_histogram(metric);
    html_ << "</div>\n";
    if (!sample.empty()) write_gallery(failures);
    html_ << "</body></html>\n";
    return html_.text();
  }

 private:
  [[nodiscard]] std::string_view name_of(Rules rule) const {
    return validator_.legend().names_of(rule).front();
  }

  template <class Use>
  void with_explanation(const Failure& failure, Use use) const {
    if (failure.rooms) return use(explain(validator_, *failure.rooms, failure.caption));
    use(detail::explain_verdict(validator_, failure.batch(), failure.caption));
  }

  void sort_by_cause(std::span<const Failure* const> sample) {
    Validator helper(validator_.legend(), detail::for_one_level(validator_.options(), rule::all));
    for (const Failure* failure : sample) {
      const auto add = [&](const auto& causes) {
        for (const auto& cause : causes) {
          if (cause.same_as == 0) by_cause_[{cause.rule, cause.kind}].push_back(failure);
        }
      };
      failure->rooms ? add(explain(validator_, *failure->rooms).causes)
                     : add(detail::find_causes(helper, failure->batch(), failure->verdict, failure->caption));
    }
  }

  [[nodiscard]] std::vector<const std::pair<const Sort, std::vector<const Failure*>>*> commonest() const {
    std::vector<const std::pair<const Sort, std::vector<const Failure*>>*> causes;
    causes.reserve(by_cause_.size());
    for (const auto& cause : by_cause_) causes.push_back(&cause);
    std::ranges::stable_sort(causes, std::greater(), [](const auto* cause) { return cause->second.size(); });
    return causes;
  }

  void write_share(std::uint64_t part, std::uint64_t whole) {
    html_ << "<td class=\"n\">" << with_commas(part) << "</td><td class=\"n\">" << percent(part, whole)
          << R"(</td><td class="bar"><div style="width:)" << percent(part, whole) << "\"></div></td>";
  }

  void write_totals() {
    html_ << "<p class=\"note\">Checked by softlock, with a search budget of "
          << with_commas(validator_.options().budget)
          << " states.</p><div class=\"grid\" style=\"--least:200px\">";
    const auto card = [&](const char* name, std::uint64_t count) {
      html_ << "<div class=\"card\"><b>" << with_commas(count) << "</b>" << name << "</div>";
    };
    card("candidates", tally_.levels());
    card(("passed, " + percent(tally_.passed, tally_.levels())).c_str(), tally_.passed);
    card("failed", tally_.failed);
    card("undecided", tally_.undecided);
    card("invalid", tally_.invalid);
    html_ << "</div>\n";
    if (tally_.invalid != 0)
      html_ << "<p class=\"note\">The first invalid level: " << Escaped{tally_.first_invalid} << "</p>\n";
  }

  void write_rules() {
    html_
        << R"(<h2>Rules</h2><div class="card scroll"><table><tr><th>rule</th><th class="n">broken</th><th class="n">share</th><th></th><th class="n">undecided</th></tr>)"
        << "\n";
    for (Rules rest = validator_.options().rules; rest != 0; rest &= rest - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(rest));
      html_ << "<tr><td>" << name_of(rest) << "</td>";
      write_share(tally_.broken_by_rule[bit], tally_.levels());
      html_ << "<td class=\"n\">" << with_commas(tally_.undecided_by_rule[bit]) << "</td></tr>\n";
    }
    html_ << "</table></div>\n";
  }

  void write_causes(std::size_t sampled) {
    html_
        << "<h2>Commonest causes</h2><p class=\"note\">Among "
        << (sampled == tally_.failed ? "" : "an even sample of " + with_commas(sampled) + " of ") << "the "
        << io::counted(tally_.failed, "failed level")
        << ". A fault that breaks several rules counts under one of them.</p>"
        << R"(<div class="card scroll"><table><tr><th>rule</th><th>cause</th><th class="n">levels</th><th class="n">share</th><th></th></tr>)"
        << "\n";
    for (const auto* cause : commonest()) {
      html_ << "<tr><td>" << name_of(cause->first.first) << "</td><td>" << cause->first.second << "</td>";
      write_share(cause->second.size(), sampled);
      html_ << "</tr>\n";
    }
    html_ << "</table></div>\n";
  }

  void write_histogram(const Histogram& metric) {
    constexpr double width = 480;
    constexpr double height = 120;
    html_ << "<div class=\"card\"><h3>" << metric.name << "</h3><p class=\"note\">"
          << io::counted(metric.count, "level");
    if (metric.count != 0)
      html_ << ", from " << metric.value_name(metric.least) << " to " << metric.value_name(metric.most)
            << ", mean " << metric.value_name(metric.sum / static_cast<double>(metric.count));
    if (const std::uint64_t none = tally_.levels() - tally_.invalid - metric.count - metric.undecided;
        none != 0)
      html_ << "; " << with_commas(none) << (metric.bit == metric::steps ? " with no win" : " with none");
    if (metric.undecided != 0) html_ << "; " << with_commas(metric.undecided) << " undecided";
    html_ << "</p>";
    if (metric.count != 0) {
      std::size_t bins = metric.is_share ? 21 : Histogram::bin_count;
      while (!metric.is_share && bins > 8 && metric.bins[bins - 1] == 0) --bins;
      const double step = width / static_cast<double>(bins);
      const std::uint64_t tallest = std::ranges::max(metric.bins);
      const std::size_t every = metric.is_share ? 5 : bins <= 16 && metric.log_width == 0 ? 1 : 4;
      html_
          << R"(<svg role="img" viewBox="-24 -16 528 156" font-size="11" text-anchor="middle" fill="#57606e"><title>Histogram of )"
          << metric.name << "</title>";
      for (std::size_t bin = 0; bin < bins; ++bin) {
        const double x = static_cast<double>(bin) * step;
        const double share = static_cast<double>(metric.bins[bin]) / static_cast<double>(tallest);
        const double bar = share == 0 ? 0 : std::max(1.0, share * height);
        html_ << R"(<rect fill="#2563eb" x=")" << x + 1 << "\" y=\"" << height - bar << "\" width=\""
              << step - 2 << "\" height=\"" << bar << "\"><title>" << metric.bin_name(bin) << ": "
              << io::counted(metric.bins[bin], "level") << "</title></rect>";
        if (bin % every == 0)
          html_ << "<text x=\"" << x + step / 2 << "\" y=\"" << height + 15 << "\">" << metric.bin_name(bin)
                << "</text>";
      }
      const auto peak = static_cast<double>(std::ranges::max_element(metric.bins) - metric.bins.begin());
      html_ << "<text x=\"" << (peak + 0.5) * step << R"(" y="-4">)" << with_commas(tallest)
            << R"(</text><path d="M0 120.5h480" stroke="#cbd5e1"/></svg>)";
    }
    html_ << "</div>\n";
  }

  /// One for each rule, then the causes in turn, commonest first.
  void write_gallery(const FailureSample& failures) {
    std::map<std::uint64_t, const Failure*> chosen;
    const auto choose = [&](const Failure& failure) {
      if (chosen.size() < gallery_size) chosen.emplace(failure.order, &failure);
    };
    for (const auto& [rule, failure] : failures.firsts()) choose(failure);
    for (std::size_t turn = 0; turn < gallery_size; ++turn) {
      for (const auto* cause : commonest()) {
        if (turn < cause->second.size()) choose(*cause->second[turn]);
      }
    }
    Markup figures;
    draw::Contents contents;
    for (const auto& [order, failure] : chosen) {
      const Shape shape = failure->layout.shape;
      with_explanation(*failure, [&](const auto& why) {
        const draw::Thumbnail picture = draw::thumbnail(why, contents);
        figures << "<figure class=\"card" << (picture.is_wide ? " wide" : "") << "\"><h3>"
                << Escaped{why.caption.title} << "</h3>" << picture.svg << "<figcaption>";
        detail::for_each_fault(why.causes, why.legend, [&](const auto& cause, const std::string& rules) {
          figures << "<p><b>" << rules << "</b> " << Escaped{cause.sentence} << "</p>";
        });
        if (picture.is_part)
          figures << "<p class=\"note\">A part of " << draw::size_of(why.caption, shape.height, shape.width)
                  << ".</p>";
      });
      figures << "</figcaption></figure>\n";
    }
    html_ << "<h2>Failures</h2><p class=\"note\">" << chosen.size() << " of " << with_commas(tally_.failed)
          << R"(. <code>softlock explain FILE --level N</code> tells more.</p><div class="card key">)"
          << draw::document(draw::key_panel(validator_.legend(), contents, 1100), "Key")
          << "</div><div class=\"grid\" style=\"--least:540px\">\n"
          << figures.text() << "</div>\n";
  }

  const Validator& validator_;
  const Tally& tally_;
  std::map<Sort, std::vector<const Failure*>> by_cause_;
  Markup html_;
};

}  // namespace

std::string html_page(const Validator& validator, const Tally& tally, const MetricTally& metrics,
                      const FailureSample& failures) {
  return Page(validator, tally).write(metrics, failures);
}

}  // namespace softlock::report
