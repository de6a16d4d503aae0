#include "host/io/formats/descriptor.hpp"

#include <cerrno>
#include <system_error>
#include <vector>

#include "softlock/error.hpp"

namespace softlock::io {

void refuse_with_errno(const std::string& subject) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorCode::bad_file, subject + ": " + cause);
}

void replay(const Descriptor& scratch, const std::function<void(std::string_view)>& use) {
  std::vector<char> piece(std::size_t{1} << 18);
  for (auto size = scratch.rewind() ? scratch.read(piece) : std::nullopt; size != 0U;
       size = scratch.read(piece)) {
    if (!size) refuse_with_errno("cannot read " + scratch_name());
    use({piece.data(), *size});
  }
}

}  // namespace softlock::io
