#include "python/binding/arrays.hpp"

namespace cellglass::python {
namespace nb = nanobind;

Readable::Readable(Device& device, const Given& array, bool must_copy) {
  if (!array) return;
  const bool is_table = array->ndim() == 2;
  numbers_ = {.data = array->data(),
              .is_double = array->dtype() == nb::dtype<double>(),
              .rows = array->shape(0),
              .columns = is_table ? static_cast<int>(array->shape(1)) : 1,
              .row_stride = array->stride(0),
              .column_stride = is_table ? array->stride(1) : 1};
  const bool is_elsewhere = device.is_gpu() && array->device_type() == nb::device::cpu::value;
  if (!is_elsewhere && !must_copy) return;

  const std::size_t count = array->size();
  if (numbers_.row_stride == numbers_.columns && numbers_.column_stride == 1) {
    copy_ = {device, "points", array->nbytes(), Memory::uncleared};
    device.copy_now(copy_.data(), numbers_.data, copy_.bytes());
    numbers_.data = copy_.data();
    return;
  }
  Device host({.backend = BackendChoice::cpu, .threads = 1});
  const Buffer<double> packed = copy_rows(is_elsewhere ? host : device, numbers_);
  copy_ = {device, "points", count * sizeof(double), Memory::uncleared};
  device.copy_now(copy_.data(), packed.data(), copy_.bytes());
  numbers_ = {copy_.data(), true, numbers_.rows, numbers_.columns};
}

nb::object Answer::to_python(std::optional<int> gpu) const {
  if (!memory_) return nb::none();
  using Share = std::shared_ptr<void>;
  const nb::capsule owner(std::make_unique<Share>(memory_).release(),
                          [](void* share) noexcept { const std::unique_ptr<Share> last(static_cast<Share*>(share)); });
  if (!gpu) return nb::ndarray<nb::numpy>(memory_.get(), shape_.size(), shape_.data(), owner, nullptr, type_).cast();
  return nb::ndarray<nb::array_api>(memory_.get(), shape_.size(), shape_.data(), owner, nullptr, type_,
                                    nb::device::cuda::value, *gpu)
      .cast();
}

}  // namespace cellglass::python
