jounce_layer(kernels shaders/kernels USES physics)
jounce_layer(gpu_vulkan gpu/vulkan USES base physics platform LINKS PkgConfig::vulkan)
jounce_layer(gpu gpu USES base gpu_vulkan physics platform LINKS spirv shaderc)
