#pragma once

#include "host/cli/commands.hpp"
#include "host/io/formats/strings.hpp"
#include "host/io/formats/writers.hpp"

namespace softlock::cli {

inline void warn_of_misleading_name(const io::Output& output, FileFormat format) {
  if (io::format_of_path(output.name()).value_or(format) != format) {
    complain("warning: despite its name, " + output.name() + " gets the input's format, which is " +
             std::string(io::format_name(format)));
  }
}

/// A writer in the format of a chunk's source. It warns if the output's name suggests another.
inline std::unique_ptr<io::LevelWriter> start_copy(const Chunk& sample, io::Output& output) {
  auto writer = io::write_like(sample.source, output);
  warn_of_misleading_name(output, sample.source->format);
  return writer;
}

}  // namespace softlock::cli
