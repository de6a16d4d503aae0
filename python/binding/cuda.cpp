// Arrays in device memory. The package hands them over as capsules, having named the stream to their library.
#include "python/binding/binding.hpp"

#ifdef SOFTLOCK_HAS_CUDA
#include "python/binding/masks.hpp"
#include "python/binding/verdicts.hpp"
#include "softlock/cuda_masks.hpp"
#include "softlock/pool.hpp"

namespace softlock::python {
namespace {

/// Ctrl-C is answered between slices of this many tiles.
constexpr std::size_t slice_tiles = std::size_t{1} << 28;

constexpr const char* cause_on_device = "it has an unknown tile or a NaN score";

/// A pool's legend and rules on one device, for one thread at a time.
class Gpu {
 public:
  Gpu(const ValidatorPool& pool, int device)
      : legend_(pool.legend()),
        options_(pool.options()),
        validator_(legend_, options_, device),
        stacker_(device) {}

  Verdicts check(const Piece& piece, std::uintptr_t stream) {
    const Batch& d_batch = batch_of(piece);
    return to_host(shape_of(d_batch), cause_on_device, stream,
                   [&](std::size_t first, std::size_t count) { return slice(d_batch, first, count); });
  }

  Verdicts check_masks(const MaskArrays& held, std::uintptr_t stream) {
    for (const Array& array : held.arrays) require_here(array);
    return to_host(held.masks.shape(), "a tile is in two layers, or a trap's direction is not 0 to 4", stream,
                   [&](std::size_t first, std::size_t count) {
                     return stacker_.stack(held.masks.slice(first, count), stream_of(stream));
                   });
  }

  void check_into(const Piece& piece, nb::handle records, std::uintptr_t stream) {
    const Batch& d_batch = batch_of(piece);
    const Array output = room_for(records, shape_of(d_batch).count * sizeof(Verdict));
    in_slices(shape_of(d_batch), [&](std::size_t first, std::size_t count) {
      validator_.check(slice(d_batch, first, count), writable<Verdict>(output) + first, stream_of(stream));
    });
  }

  std::size_t scratch_bytes(const Piece& piece) { return stage().scratch_bytes(shape_of(batch_of(piece))); }

  void enqueue(const Piece& piece, nb::handle scratch, nb::handle records, std::uintptr_t stream) {
    const Batch& d_batch = batch_of(piece);
    const Array memory = room_for(scratch, 0);
    const Array output = room_for(records, shape_of(d_batch).count * sizeof(Verdict));
    const nb::gil_scoped_release release;
    stage().check(writable<void>(memory), memory.nbytes(), d_batch, writable<Verdict>(output),
                  stream_of(stream));
  }

 private:
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give streams as numbers.
  static cuda::Stream stream_of(std::uintptr_t stream) { return reinterpret_cast<cuda::Stream>(stream); }

  template <class T>
  static T* writable(const Array& array) {
    return static_cast<T*>(const_cast<void*>(array.data()));
  }

  void require_here(const Array& array) const {
    const int type = array.device_type();
    if ((type != nb::device::cuda::value && type != nb::device::cuda_managed::value) ||
        array.device_id() != validator_.device()) {
      throw Error(ErrorCode::bad_batch, "every array must be on GPU " + std::to_string(validator_.device()));
    }
  }

  [[nodiscard]] const Batch& batch_of(const Piece& piece) const {
    const auto& view = std::get<Piece::View>(piece.form);
    require_here(view.array);
    return view.batch;
  }

  [[nodiscard]] Array room_for(nb::handle capsule, std::size_t bytes) const {
    Array array = array_of(capsule, "the output");
    require_here(array);
    if (array.nbytes() < bytes) throw Error(ErrorCode::bad_batch, "the output is too small");
    return array;
  }

  const cuda::Stage& stage() {
    if (!stage_) stage_.emplace(legend_, options_, validator_.device());
    return *stage_;
  }

  /// An empty batch is one slice too, so that its shape is checked.
  template <class Work>
  static void in_slices(Shape shape, Work work) {
    const std::size_t levels = std::max<std::size_t>(slice_tiles / std::max<std::size_t>(shape.area(), 1), 1);
    WithoutGil poll;
    for (std::size_t first = 0; first == 0 || first < shape.count; first += levels) {
      work(first, std::min(levels, shape.count - first));
      poll();
    }
  }

  template <class Part>
  Verdicts to_host(Shape shape, const char* cause, std::uintptr_t stream, Part part) {
    Verdicts verdicts;
    in_slices(shape, [&](std::size_t first, std::size_t count) {
      verdicts.append(
          count,
          [&](std::span<Verdict> added) { validator_.check(part(first, count), added, stream_of(stream)); },
          [&](std::size_t /*level*/) { return std::string(cause); });
    });
    return verdicts;
  }

  Legend legend_;
  Options options_;
  cuda::Validator validator_;
  cuda::MaskStacker stacker_;
  std::optional<cuda::Stage> stage_;
};

}  // namespace

void bind_cuda(nb::module_& module) {
  module.attr("has_cuda") = true;
  module.attr("cause_on_device") = cause_on_device;
  module.def("count_levels",
             [](const Piece& piece) { return shape_of(std::get<Piece::View>(piece.form).batch).count; });
  nb::class_<Gpu>(module, "Gpu")
      .def(nb::init<const ValidatorPool&, int>(), nb::call_guard<nb::gil_scoped_release>())
      .def("check", &Gpu::check)
      .def("check_masks", &Gpu::check_masks)
      .def("check_into", &Gpu::check_into)
      .def("scratch_bytes", &Gpu::scratch_bytes)
      .def("enqueue", &Gpu::enqueue);
}

}  // namespace softlock::python
#else
void softlock::python::bind_cuda(nb::module_& module) { module.attr("has_cuda") = false; }
#endif
