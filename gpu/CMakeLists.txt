jounce_layer(kernels shaders/kernels USES physics)
jounce_layer(gpu gpu USES base physics platform LINKS spirv shaderc PkgConfig::vulkan)
