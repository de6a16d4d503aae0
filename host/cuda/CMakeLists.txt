if(SOFTLOCK_HAS_CUDA)
  add_library(softlock_kernels OBJECT judge_kernels.cu)
  target_include_directories(softlock_kernels PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
endif()
