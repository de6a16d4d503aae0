// What the parts of the extension module share. Each file binds one job, and module.cpp calls them all.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace softlock::python {

namespace nb = nanobind;

void bind_legend(nb::module_& module);
void bind_cuda(nb::module_& module);
void bind_levels(nb::module_& module);
void bind_ends(nb::module_& module);
void bind_check(nb::module_& module);
void bind_explain(nb::module_& module);
void bind_metrics(nb::module_& module);
void bind_masks(nb::module_& module);
void bind_repair(nb::module_& module);
void bind_zones(nb::module_& module);

/// Text that may hold a file's name, and so need not be UTF-8.
inline nb::object to_text(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

inline std::string to_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

template <class Element>
using NumPyArray = nb::ndarray<nb::numpy, Element>;

/// A new C-ordered array, whose elements are not set.
template <class Element>
NumPyArray<Element> new_array(std::initializer_list<std::size_t> shape) {
  std::size_t size = 1;
  for (const std::size_t side : shape) size *= side;
  auto elements = std::make_unique_for_overwrite<Element[]>(size);
  const nb::capsule owner(elements.get(), [](void* data) noexcept { delete[] static_cast<Element*>(data); });
  return {elements.release(), shape, owner};
}

/// Releases the GIL while it lives. Call it now and then, on the same thread: that lets Python handle
/// signals, and throws what a handler raises. It also calls `poll`, if there is one.
class WithoutGil {
 public:
  explicit WithoutGil(nb::handle poll = {}) : poll_(poll) {}

  void operator()() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < interval) return;
    last_ = now;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (poll_.is_valid() && !poll_.is_none()) poll_();
  }

 private:
  /// Taking the GIL from a busy thread costs 5 ms.
  static constexpr std::chrono::milliseconds interval{100};

  nb::handle poll_;
  nb::gil_scoped_release release_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace softlock::python
