#pragma once

#include "base/source_location.h"

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <string>
#include <type_traits>

namespace clyde {

/// An expected failure, worded for the user.
struct Error {
    std::string message;
    SourceLocation location;
    std::string help;
};

template <typename T = void>
using Result = tl::expected<T, Error>;

template <typename... Args>
tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args)
{
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

template <typename... Args>
tl::unexpected<Error> failAt(const SourceLocation& location, fmt::format_string<Args...> format, Args&&... args)
{
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...), location});
}

/// Gives an error that has no file yet this location.
template <typename T>
Result<T> locatedAt(const SourceLocation& location, Result<T> result)
{
    if (!result && result.error().location.file.empty())
        result.error().location = location;
    return result;
}

namespace detail {

template <typename T, typename E>
T takeValue(tl::expected<T, E>& result)
{
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

} // namespace detail
} // namespace clyde

/// The value of a Result; on an error, returns that error from the enclosing function.
/// Keep it out of braced initialisers, whose finished members GCC does not destroy on return.
#define CLYDE_TRY(...)                                                                                                 \
    __extension__({                                                                                                    \
        auto clydeTried = (__VA_ARGS__);                                                                               \
        if (!clydeTried)                                                                                               \
            return tl::unexpected(std::move(clydeTried.error()));                                                      \
        clyde::detail::takeValue(clydeTried);                                                                          \
    })
