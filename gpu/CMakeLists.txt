jounce_layer(kernels shaders/kernels USES physics)
if(JOUNCE_FUZZ)
  # tests/fuzz/device implements the headers, with no Vulkan.
  jounce_layer(gpu_vulkan gpu/vulkan HEADERS_ONLY USES base physics platform)
  jounce_layer(gpu gpu HEADERS_ONLY USES base gpu_vulkan physics platform LINKS null_gpu)
else()
  jounce_layer(gpu_vulkan gpu/vulkan USES base physics platform LINKS PkgConfig::vulkan)
  jounce_layer(gpu gpu USES base gpu_vulkan physics platform LINKS spirv shaderc)
endif()
