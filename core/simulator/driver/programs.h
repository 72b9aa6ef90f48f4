#pragma once

#include "simulator/compiler/program.h"
#include "simulator/driver/objects.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): OpenCL's headers name it
struct _cl_program : clyde::sim::Object {
    std::string text;
    std::string log;
    std::shared_ptr<clyde::sim::Program> code; ///< null until it has compiled
};
