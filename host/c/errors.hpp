// Turns exceptions into the C interface's codes and messages.
#pragma once

#include <array>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "host/io/formats/strings.hpp"
#include "softlock/error.hpp"
#include "softlock/softlock.h"

namespace softlock::c {

class NullArgument : public std::invalid_argument {
 public:
  explicit NullArgument(const char* name) : std::invalid_argument(std::string(name) + " is NULL") {}
};

template <class Pointer>
Pointer* required(Pointer* pointer, const char* name) {
  if (pointer == nullptr) throw NullArgument(name);
  return pointer;
}

/// An array and not a string, since a thread_local with a destructor would keep a game's editor from
/// unloading the library.
inline std::array<char, 2048>& last_error() {
  thread_local std::array<char, 2048> text{};
  return text;
}

inline softlock_error fail(softlock_error code, std::string_view message) noexcept {
  auto& text = last_error();
  text[io::clipped(message, text.size() - 1).copy(text.data(), text.size())] = '\0';
  return code;
}

inline softlock_error code_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::bad_legend: return SOFTLOCK_BAD_LEGEND;
    case ErrorCode::bad_batch: return SOFTLOCK_BAD_BATCH;
    case ErrorCode::bad_option: return SOFTLOCK_BAD_OPTION;
    case ErrorCode::backend_unavailable: return SOFTLOCK_BACKEND_UNAVAILABLE;
    case ErrorCode::bad_file:
    case ErrorCode::device_failure: break;  // No call here touches a file or a GPU.
  }
  return SOFTLOCK_INTERNAL_ERROR;
}

template <class Action>
softlock_error guarded(Action action) noexcept {
  try {
    action();
    return SOFTLOCK_OK;
  } catch (const Error& error) {
    return fail(code_of(error.code()), error.what());
  } catch (const NullArgument& error) {
    return fail(SOFTLOCK_NULL_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(SOFTLOCK_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return fail(SOFTLOCK_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(SOFTLOCK_INTERNAL_ERROR, error.what());
  } catch (...) {
    return fail(SOFTLOCK_INTERNAL_ERROR, "an unknown exception");
  }
}

}  // namespace softlock::c
