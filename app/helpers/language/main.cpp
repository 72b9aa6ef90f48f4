#include "language/language_service.h"
#include "protocol/memory_allowance.h"
#include "system/channel.h"
#include "system/memory_limit.h"

#include <cstdlib>

namespace {

clyde::LanguageAnswer respond(clyde::LanguageService& service, std::string_view payload)
{
    const auto request = clyde::decodeLanguageRequest(payload);
    if (!request)
        return request.error();
    const auto allowance = clyde::clangAllowance(payload.size());
    if (!allowance)
        return allowance.error();
    const clyde::MemoryLimit limit(*allowance);
    return std::visit(
        [&service](const auto& question) -> clyde::LanguageAnswer {
            auto answer = service.answer(question);
            if (!answer)
                return answer.error();
            return std::move(*answer);
        },
        *request);
}

} // namespace

int main()
{
    // After a crash in the parser, a fresh process is safer than libclang's recovery.
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    clyde::Channel channel;
    clyde::LanguageService service;
    for (;;)
        channel.send(clyde::encode(respond(service, channel.receive())));
}
