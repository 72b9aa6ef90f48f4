#pragma once

#include "engine/session.h"
#include "protocol/language_messages.h"

namespace clyde {

/// Sends a request to the process that hosts libclang, and waits. Its absence or its end is an error like any other.
Result<LanguageAnswer> exchangeWithClang(Session& session, const LanguageRequest& request);

template <typename Question>
Result<typename Question::Answer> askClang(Session& session, Question question)
{
    LanguageAnswer answer = CLYDE_TRY(exchangeWithClang(session, std::move(question)));
    if (Error* error = std::get_if<Error>(&answer))
        return tl::unexpected(std::move(*error));
    return std::get<typename Question::Answer>(std::move(answer));
}

} // namespace clyde
