#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>
#include <vector>

namespace clyde::layer {

/// The next layer, or the driver. Calls through the loader would come back to this layer.
inline cl_icd_dispatch next{};

/// The answer of a clGet...Info call whose leading arguments are `subject`; zero if there is none.
template <typename T, typename Query, typename... Subject>
T info(Query query, Subject... subject)
{
    T value{};
    query(subject..., sizeof(T), &value, nullptr); // NOLINT(bugprone-sizeof-expression): handles are pointers
    return value;
}

template <typename T, typename Query, typename... Subject>
std::vector<T> infoList(Query query, Subject... subject)
{
    std::size_t bytes = 0;
    query(subject..., 0, nullptr, &bytes);
    std::vector<T> values(bytes / sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    query(subject..., bytes, values.data(), nullptr);
    return values;
}

template <typename Query, typename... Subject>
std::string infoText(Query query, Subject... subject)
{
    std::vector<char> text = infoList<char>(query, subject...);
    text.push_back('\0');
    return text.data();
}

} // namespace clyde::layer
