#include "bench/opencv_labeller.hpp"

#include <opencv2/imgproc.hpp>

namespace softlock::bench {

OpenCvLabeller::OpenCvLabeller(const Legend& legend, const Batch& batch)
    : shape_(shape_of(batch)), masks_(shape_.count * shape_.area()), labels_(shape_.area()) {
  cv::setNumThreads(1);
  Validator(legend).decode(batch, masks_);
  const std::vector<Tile>& tiles = legend.tiles();
  for (std::uint8_t& tile : masks_) {
    const Role role = tile == unknown_tile ? Role::wall : tiles[tile].role;
    tile = role == Role::floor || role == Role::key || role == Role::start ? 1 : 0;
  }
}

void OpenCvLabeller::count_zones(std::span<std::uint32_t> counts) {
  const cv::Size size(static_cast<int>(shape_.width), static_cast<int>(shape_.height));
  cv::Mat labels(size, CV_32S, labels_.data());
  for (std::size_t level = 0; level < shape_.count; ++level) {
    const cv::Mat mask(size, CV_8U, &masks_[level * shape_.area()]);
    counts[level] = cv::connectedComponents(mask, labels, 4, CV_32S) - 1;  // It counts the background too.
  }
}

std::string OpenCvLabeller::version() { return cv::getVersionString(); }

}  // namespace softlock::bench
