#include "experiment/suggestion.h"

#include "base/text.h"

#include <algorithm>
#include <span>

namespace clyde {

tl::unexpected<Error> unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known,
                                  const SourceLocation& location)
{
    constexpr std::size_t mostListed = 32;
    Error error{fmt::format("unknown {} '{}'", what, name), location};
    if (const auto nearest = nearestName(name, known))
        error.message += fmt::format("; did you mean '{}'?", *nearest);
    else if (!known.empty())
        error.help = fmt::format("Choose from: {}{}.",
                                 fmt::join(std::span(known).first(std::min(known.size(), mostListed)), ", "),
                                 known.size() > mostListed ? ", and more" : "");
    return tl::unexpected(std::move(error));
}

} // namespace clyde
