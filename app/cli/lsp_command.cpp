#include "cli/commands.h"
#include "lsp/server.h"

#include <QCoreApplication>

#include <iostream>
#include <thread>

namespace clyde {
namespace {

constexpr double lspTimeoutSeconds = 60;

int serveLanguage(const Request& defaults)
{
    const auto send = [](const lsp::Json& message) { std::cout << lsp::framed(message) << std::flush; };
    lsp::Server server(defaults, send, &QCoreApplication::exit);
    std::cin.tie(nullptr);
    const std::jthread reader([&server] {
        for (bool goesOn = true; goesOn;) {
            const Result<std::optional<lsp::Json>> read = lsp::readMessage(std::cin);
            if (!read)
                fmt::print(stderr, "clyde lsp: {}\n", read.error().message);
            const lsp::Json exit{{"method", "exit"}};
            const lsp::Json message = read && *read ? **read : exit;
            goesOn = !message.is_object() || message.contains("id") || message.value("method", lsp::Json()) != "exit";
            QMetaObject::invokeMethod(
                &server, [&server, message] { server.receive(message); }, Qt::QueuedConnection);
        }
    });
    return QCoreApplication::exec();
}

} // namespace

Action lspCommand(Syntax& syntax, Options& options)
{
    addBuildOptions(syntax, options, lspTimeoutSeconds);
    const auto usesStandardStreams = std::make_shared<bool>();
    syntax.flag("--stdio", "Changes nothing; some editors add it", *usesStandardStreams);
    return [&options, usesStandardStreams] { return serveLanguage(options.request); };
}

} // namespace clyde
