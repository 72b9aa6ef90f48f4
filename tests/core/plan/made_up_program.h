#pragma once

#include "plan/planner.h"

namespace clyde::test {

/// A small GPU that has images and little else.
inline DeviceInfo madeUpDevice()
{
    DeviceInfo device;
    device.name = "Test GPU";
    device.computeUnits = 4;
    device.maxWorkGroupSize = 256;
    device.maxWorkItemSizes = {256, 256, 16};
    device.globalMemSize = 3 << 20;
    device.maxAllocSize = 2 << 20;
    device.localMemSize = 32 << 10;
    device.maxConstantBufferSize = 1 << 10;
    device.hasLinker = false;
    device.hasImages = true;
    device.maxImage2dSize = {128, 64};
    device.maxImage3dSize = {32, 16, 8};
    device.maxImageArraySize = 12;
    return device;
}

inline BuiltProgram madeUpProgram()
{
    const auto pointer = [](const char* name, const char* type, AddressSpace space = AddressSpace::Global) {
        return ParameterInfo{name, type, space, kindOfParameter(type, space), space == AddressSpace::Constant};
    };
    BuiltProgram program{{}, madeUpDevice()};
    program.plan.source.sources = {{"/k.cl", ""}};
    program.kernels = {
        {"nothing"},
        {"needs_32", {}, {32, 1, 1}},
        {"needs_8x8", {}, {8, 8, 1}},
        {"heavy", {}, {}, 64},
        {"scale", {pointer("x", "float"), {"gain", "float"}, {"count", "uchar"}}},
        {"lookup", {pointer("x", "float", AddressSpace::Constant)}},
        {"precise", {pointer("x", "real")}},
        {"points", {pointer("x", "float3")}},
        {"reduce", {pointer("scratch", "float4", AddressSpace::Local)}, {}, 0, 1, 1024},
        {"shine", {{"lamp", "Lamp"}, {"tint", "int3"}}},
        {"sample",
         {{"picture", "image2d_t", AddressSpace::Global, ParameterKind::Image, true}, {"sampler", "sampler_t"}}},
        {"layers", {{"picture", "image2d_array_t", AddressSpace::Global, ParameterKind::Image, false, true}}},
        {"loaded", {{}, {}, {}}},
    };
    program.types["real"] = vectorType(Scalar::Double);
    program.types["Lamp"] = {"Lamp", {}, 1, 32, 16};
    program.types["Lamp"].fields = {{"kind", 0, {}, vectorType(Scalar::Int)},
                                    {"weights", 4, {2}, vectorType(Scalar::Short)},
                                    {"colour", 16, {}, vectorType(Scalar::Float, 4)}};
    return program;
}

/// Plans an experiment whose first line, which `text` ends, names the sources.
inline Planning planOf(const std::string& text, const BuiltProgram& program = madeUpProgram(),
                       const std::string& path = "/e.toml")
{
    auto experiment = parseExperiment(path, "sources = 'k.cl'" + text);
    return experiment ? makePlan(*experiment, program) : Planning{{}, experiment.error()};
}

} // namespace clyde::test
