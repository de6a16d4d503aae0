#include "python/binding/binding.hpp"
#include "softlock/error.hpp"

namespace softlock::python {
namespace {

/// The class in softlock._errors.
const char* exception_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::bad_legend: return "LegendError";
    case ErrorCode::bad_batch: return "BatchError";
    case ErrorCode::bad_option: return "OptionError";
    case ErrorCode::bad_file: return "FileError";
    default: return "BackendError";
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("softlock._errors").attr(exception_name(error.code()));
    PyErr_SetObject(type.ptr(), to_text(error.what()).ptr());
  }
}

}  // namespace
}  // namespace softlock::python

NB_MODULE(_core, module) {
  using namespace softlock::python;
  nb::set_leak_warnings(false);  // A validator that a daemon thread holds at exit is no fault.
  nb::register_exception_translator(translate);
  module.attr("version") = SOFTLOCK_VERSION;
  bind_legend(module);
  bind_levels(module);
  bind_ends(module);
  bind_check(module);
  bind_explain(module);
  bind_cuda(module);
  bind_metrics(module);
  bind_masks(module);
  bind_repair(module);
  bind_zones(module);
}
