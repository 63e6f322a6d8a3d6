#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace golbench::gpu {

// A GLSL compute shader as SPIR-V for Vulkan 1.0.
std::vector<uint32_t> compile_to_spirv(const std::string& text);

}  // namespace golbench::gpu
