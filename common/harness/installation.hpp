// Where the course and its tools are. CMake fills this in when it configures the build.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpwise {

struct Installation {
  using Path = std::filesystem::path;
  using Arguments = std::vector<std::string>;

  Path root;
  Path cache;
  Path hostCompiler;
  Path clang;
  Path nvcc;  // empty without the CUDA Toolkit, like everything else for the GPU
  Path gpuProbe;
  Arguments cpuIncludes, gpuIncludes;
  Path cpuRunner, simulatorRunner, gpuRunner;
  Arguments cpuLibraries, simulatorLibraries, gpuLibraries;
};

const Installation& installation();

}  // namespace warpwise
