// Why Vulkan finds no GPU, as far as the machine's files and the environment tell.
#ifndef JOUNCE_GPU_VULKAN_DIAGNOSIS_H
#define JOUNCE_GPU_VULKAN_DIAGNOSIS_H

// Logs a warning for each cause that it finds.
void diagnosis_log(void);

#endif
