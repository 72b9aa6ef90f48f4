#include "lsp/server.h"

#include "device/device_choice.h"

#include <QDir>

namespace clyde::lsp {
namespace {

enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    NotInitialised = -32002,
    RequestFailed = -32803,
};

struct ServerCommand {
    const char* name;
    const char* title;
    Diagnostics (*run)(Question&);
};

constexpr std::array serverCommands{ServerCommand{"clyde.check", "Check for races and bad accesses", check},
                                    ServerCommand{"clyde.profile", "Profile: why is it slow?", profile}};

Json capabilities()
{
    Json offered{{"positionEncoding", "utf-16"},
                 {"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                 {"completionProvider", {{"triggerCharacters", {"."}}}},
                 {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ","})}}}};
    for (const std::string feature : {"hover", "definition", "references", "rename", "documentSymbol", "codeAction",
                                      "documentFormatting", "documentRangeFormatting"})
        offered[feature + "Provider"] = true;
    for (const ServerCommand& command : serverCommands)
        offered["executeCommandProvider"]["commands"].push_back(command.name);
    return offered;
}

/// With no driver, source is read as the simulator reads it.
DeviceInfo deviceFor(Session& session, const Request& request)
{
    const DeviceList& list = devicesFor(session, request);
    return chooseDevice(list, request.device).value_or(list.devices.empty() ? DeviceInfo() : list.devices.back());
}

/// The first experiment in a file's folder that names it as a source; or "".
std::string experimentNaming(const std::string& path)
{
    for (const QFileInfo& file : QDir(folderOf(path).c_str()).entryInfoList({"*.toml"}, QDir::Files, QDir::Name))
        if (std::string experiment = file.filePath().toStdString();
            std::ranges::count(filesNamedBy(experiment, readFile(experiment, 1 << 20).value_or("")).sources, path) > 0)
            return experiment;
    return {};
}

} // namespace

Server::Server(Request defaults, Sink send, std::function<void(int)> exit)
    : m_defaults(std::move(defaults)), m_send(std::move(send)), m_exit(std::move(exit))
{
}

void Server::receive(const Json& message)
{
    if (!message.is_object())
        return refuse(nullptr, message.is_discarded() ? ParseError : InvalidRequest, "a message must be a JSON object");
    try {
        const Json params = message.value("params", Json::object());
        if (message.contains("method") && message.contains("id"))
            answer(message["id"], message["method"], params);
        else if (message.contains("method"))
            note(message["method"], params);
    } catch (const Json::exception& error) {
        if (message.contains("id"))
            refuse(message["id"], InvalidParams, error.what());
    }
}

void Server::reply(const Json& id, const Result<Json>& result)
{
    result ? m_send({{"jsonrpc", "2.0"}, {"id", id}, {"result", *result}})
           : refuse(id, RequestFailed, result.error().message);
}

void Server::refuse(const Json& id, int code, const std::string& message)
{
    m_send({{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

TextOverlay Server::texts() const
{
    TextOverlay all;
    for (const auto& [path, document] : m_documents)
        all[path] = document.text;
    return all;
}

Request Server::requestFor(const std::string& path, ExperimentJob::Kind kind)
{
    std::string experiment = m_workspace.experimentFor(path, m_lastExperiment);
    if (!m_documents.contains(experiment) && !QFile::exists(experiment.c_str()))
        if (std::string other = experimentNaming(path); !other.empty())
            experiment = std::move(other);
    Request request{.files = {path}, .unsaved = texts(), .editing = Editing{.mayRunScript = false}};
    if (!experiment.empty()) {
        m_workspace.open(m_lastExperiment = experiment, path);
        request = m_workspace.inputFor({kind, false, experiment}).request;
    }
    request.overrides = m_defaults.overrides;
    request.device = m_defaults.device;
    request.host = m_defaults.host;
    request.subGroupSize = m_defaults.subGroupSize;
    request.timeout = m_defaults.timeout;
    return request;
}

/// `done` gets what `work(Question&)` gave, or an error for params that lack something. It is not called if cancelled.
template <typename Work, typename Done>
Job Server::submit(Engine& engine, const std::string& path, const Json& params, Work work, Done done)
{
    using Answer = Result<std::invoke_result_t<Work&, Question&>>;
    const auto kind = &engine == &m_running ? ExperimentJob::Kind::Check : ExperimentJob::Kind::Prepare;
    const auto ask = [=, request = requestFor(path, kind)](Session& session) -> Answer {
        try {
            Places places(request.unsaved);
            const SourceLocation place =
                params.contains("position") ? places.placeOf(path, params["position"]) : SourceLocation{path};
            Question question{session, {request, deviceFor(session, request), place}, params, places};
            question.at.request.device = question.at.device.id;
            return Answer(tl::in_place, work(question));
        } catch (const Json::exception& error) {
            return fail("{}", error.what());
        }
    };
    return engine.submit({}, ask, this, [done](std::optional<Answer> answered) {
        if (answered)
            done(std::move(*answered));
    });
}

void Server::answer(const Json& id, const std::string& method, const Json& params)
{
    if (m_isShutDown || m_isInitialised == (method == "initialize"))
        return refuse(id, m_isInitialised ? InvalidRequest : NotInitialised, "the server takes no such request now");
    m_isInitialised = true;
    if (method == "initialize")
        return reply(id, Json{{"capabilities", capabilities()},
                              {"serverInfo", {{"name", "clyde"}, {"version", CLYDE_VERSION}}}});
    if (method == "workspace/executeCommand")
        return runCommand(id, params);
    // These two wait for what came before them.
    const auto inTurn = [&](const std::function<Json()>& result) {
        m_reading.submit(
            {}, [](Session&) { return true; }, this, [=, this](auto) { reply(id, result()); });
    };
    if ((m_isShutDown = method == "shutdown"))
        return inTurn([] { return Json(); });
    const Answerer answerer = answererOf(method);
    if (!answerer && method != "textDocument/codeAction")
        return refuse(id, MethodNotFound, "unknown method " + method);
    const std::string path = pathOf(params.at("textDocument").at("uri"));
    if (!answerer) {
        const Json lines{params.at("range").at("start").at("line").get<int>(),
                         params.at("range").at("end").at("line").get<int>()};
        return inTurn([=, this] { return actionsAt(path, lines); });
    }
    submit(m_reading, path, params, answerer, [this, id](const Result<Result<Json>>& result) {
        result ? reply(id, *result) : refuse(id, InvalidParams, result.error().message);
    });
}

void Server::note(const std::string& method, const Json& params)
{
    if (method == "exit")
        return m_exit(m_isShutDown ? 0 : 1);
    if (!m_isInitialised || !method.starts_with("textDocument/did"))
        return;
    const Json& document = params.at("textDocument");
    const std::string path = pathOf(document.at("uri"));
    const Json& change = method == "textDocument/didChange" && !params.at("contentChanges").empty()
                             ? params["contentChanges"].back()
                             : document;
    if (method == "textDocument/didClose") {
        if (m_documents.contains(path))
            m_documents.at(path).analysis.cancelIfWaiting();
        m_documents.erase(path);
        m_workspace.closeDocument(path);
        publish(path);
    } else if (!path.empty() && change.contains("text")) {
        const std::string text(withoutBom(change["text"].get<std::string>()));
        m_documents[path].text = text;
        m_documents[path].version = document.value("version", Json());
        m_workspace.setDocument(path, {text, true});
    }
    if (method != "textDocument/didSave")
        ++m_edits;
    analyseAll(path);
}

void Server::analyseAll(const std::string& first)
{
    std::vector<std::string> paths;
    for (auto& [path, document] : m_documents) {
        document.analysis.cancelIfWaiting();
        paths.insert(path == first ? paths.begin() : paths.end(), path);
    }
    for (const std::string& path : paths)
        m_documents.at(path).analysis = submit(m_reading, path, Json::object(), analyse,
                                               [this, path, edits = m_edits](const Result<Diagnostics>& found) {
                                                   if (edits != m_edits)
                                                       return;
                                                   Document& document = m_documents.at(path);
                                                   document.mistakes = diagnosticsFor(path, *found);
                                                   if (std::exchange(document.analysedAt, edits) != edits)
                                                       document.findings.clear();
                                                   publish(path);
                                               });
}

void Server::publish(const std::string& path)
{
    Json params{{"uri", uriOf(path)}, {"diagnostics", Json::array()}};
    if (const auto open = m_documents.find(path); open != m_documents.end()) {
        Places places(texts());
        for (const Diagnostic& diagnostic : open->second.shown())
            params["diagnostics"].push_back(toJson(diagnostic, places));
        if (open->second.version.is_number_integer())
            params["version"] = open->second.version;
    }
    m_send({{"jsonrpc", "2.0"}, {"method", "textDocument/publishDiagnostics"}, {"params", params}});
}

Json Server::actionsAt(const std::string& path, const Json& lines)
{
    Json actions = Json::array();
    Places places(texts());
    const auto open = m_documents.find(path);
    for (const Diagnostic& found :
         open != m_documents.end() && open->second.analysedAt == m_edits ? open->second.shown() : Diagnostics())
        for (const Fix& fix : found.fixes)
            if (lines[0] <= found.location.line - 1 && found.location.line - 1 <= lines[1])
                actions.push_back({{"title", fix.title},
                                   {"kind", "quickfix"},
                                   {"diagnostics", Json::array({toJson(found, places)})},
                                   {"edit", places.workspaceEdit(fix.replacements)}});
    for (const ServerCommand& command : serverCommands)
        actions.push_back({{"title", command.title}, {"command", command.name}, {"arguments", {uriOf(path)}}});
    return actions;
}

void Server::runCommand(const Json& id, const Json& params)
{
    const std::string name = params.at("command");
    const auto command = std::ranges::find(serverCommands, name, &ServerCommand::name);
    if (command == serverCommands.end())
        return refuse(id, InvalidParams, "unknown command " + name);
    const auto show = [this, id, edits = m_edits](Result<Diagnostics> found) {
        const std::string verdict = found->back().message;
        found->pop_back();
        if (edits != m_edits)
            return reply(id, fail("the text has changed meanwhile"));
        for (auto& [path, document] : m_documents) {
            document.findings = diagnosticsFor(path, *found);
            document.analysedAt = edits;
            publish(path);
        }
        m_send({{"jsonrpc", "2.0"}, {"method", "window/showMessage"}, {"params", {{"type", 3}, {"message", verdict}}}});
        reply(id, Json(verdict));
    };
    submit(m_running, pathOf(params.at("arguments").at(0)), Json::object(), command->run, show);
}

Diagnostics Server::Document::shown() const
{
    Diagnostics all = mistakes;
    for (const Diagnostic& finding : findings)
        if (std::ranges::none_of(mistakes, [&](const Diagnostic& known) {
                return known.location.line == finding.location.line && known.message == finding.message;
            }))
            all.push_back(finding);
    return all;
}

} // namespace clyde::lsp
