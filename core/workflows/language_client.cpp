#include "workflows/language_client.h"

namespace clyde {

Result<LanguageAnswer> exchangeWithClang(Session& session, const LanguageRequest& request)
{
    // Macros that expand without end are the only reason to come near this.
    constexpr std::chrono::seconds patience{30};
    HelperProcess& helper = session.language();
    helper.send(encode(request));
    const auto payload = helper.receive(QDeadlineTimer(patience));
    if (!payload)
        return tl::unexpected(
            Error{"clyde-language, which reads source with libclang, " + payload.error().description(),
                  {},
                  payload.error().ranOutOfMemory() ? "" : payload.error().lastWords});
    return decodeLanguageAnswer(*payload);
}

} // namespace clyde
