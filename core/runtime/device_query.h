#pragma once

#include "runtime/opencl.h"

#include <cstring>
#include <string>
#include <vector>

namespace clyde {

/// The values of a device query; none if the device does not know it.
template <typename T>
std::vector<T> queryList(const cl::Device& device, cl_device_info query)
{
    std::size_t size = 0;
    if (clGetDeviceInfo(device(), query, 0, nullptr, &size) != CL_SUCCESS)
        return {};
    std::vector<T> values(size / sizeof(T));
    clGetDeviceInfo(device(), query, values.size() * sizeof(T), values.data(), nullptr);
    return values;
}

/// An unsigned value of any width; 0 if the device does not know it.
inline std::uint64_t queryNumber(const cl::Device& device, cl_device_info query)
{
    if (const auto wide = queryList<cl_ulong>(device, query); !wide.empty())
        return wide.front();
    const auto narrow = queryList<cl_uint>(device, query);
    return narrow.empty() ? 0 : narrow.front();
}

inline std::string queryText(const cl::Device& device, cl_device_info query)
{
    std::vector<char> text = queryList<char>(device, query);
    text.push_back('\0');
    return text.data();
}

} // namespace clyde
