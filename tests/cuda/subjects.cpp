// What the verdict tests drive, against the CPU. Between them the two take every way through the back end.
#include "host/runtime/cuda/axes.hpp"
#include "tests/cuda/device_data.hpp"
#include "tests/support/compare.hpp"

namespace softlock::test {
namespace {

std::vector<Verdict> on_cpu(const Legend& legend, Options options, const Batch& batch) {
  return Validator(legend, std::move(options)).check(batch);
}

std::vector<Verdict> from_host(const Legend& legend, Options options, const Batch& batch) {
  options.backend = "cuda";
  options.judge = Judge::host;
  return Validator(legend, options).check(batch);
}

/// With the batch's own strides, unless a device cannot read it so.
std::vector<Verdict> on_device(const Legend& legend, Options options, const Batch& batch) {
  options.backend = "cuda";
  if (!gpu::Axes(batch).is_aligned()) return Validator(legend, options).check(batch);
  std::vector<Verdict> verdicts(shape_of(batch).count);
  cuda::Validator(legend, options).check(DeviceBatch(batch).batch, verdicts);
  return verdicts;
}

class SkipWithoutDevice : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    if (!gpu::any_device())
      GTEST_SKIP() << "there is no GPU; the tests labelled 'emulated' run the same kernels";
  }
};

[[maybe_unused]] const bool listening =
    (testing::UnitTest::GetInstance()->listeners().Append(new SkipWithoutDevice), true);

}  // namespace

const std::vector<Subject>& subjects() {
  static const std::vector<Subject> all = {
      {"cpu", on_cpu}, {"cuda, device judge", on_device}, {"cuda, host judge", from_host}};
  return all;
}

}  // namespace softlock::test
