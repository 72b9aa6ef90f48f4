#pragma once

#include "engine/engine.h"
#include "lsp/answers.h"
#include "workspace/workspace.h"

namespace clyde::lsp {

/// A language server over the window's own workspace and workflows. Opening and editing run no code of the user's.
class Server : public QObject {
public:
    using Sink = std::function<void(const Json&)>;

    /// `defaults` has the command line's device, defines and time limit. `exit` gets the process's exit code.
    Server(Request defaults, Sink send, std::function<void(int)> exit);

    void receive(const Json& message);

private:
    struct Document {
        Json version;
        std::string text;
        Diagnostics mistakes;         ///< of this text, once known
        Diagnostics findings;         ///< of Check or Profile, until the next edit
        std::uint64_t analysedAt = 0; ///< m_edits, for those two
        Job analysis;

        Diagnostics shown() const;
    };

    void answer(const Json& id, const std::string& method, const Json& params);
    void note(const std::string& method, const Json& params);
    void reply(const Json& id, const Result<Json>& result);
    void refuse(const Json& id, int code, const std::string& message);

    Request requestFor(const std::string& path, ExperimentJob::Kind kind);
    template <typename Work, typename Done>
    Job submit(Engine& engine, const std::string& path, const Json& params, Work work, Done done);
    void analyseAll(const std::string& first);
    void publish(const std::string& path);
    Json actionsAt(const std::string& path, const Json& lines);
    void runCommand(const Json& id, const Json& params);
    TextOverlay texts() const;

    Request m_defaults;
    Sink m_send;
    std::function<void(int)> m_exit;
    Workspace m_workspace;
    std::string m_lastExperiment;
    std::map<std::string, Document> m_documents;
    std::uint64_t m_edits = 0;
    bool m_isInitialised = false;
    bool m_isShutDown = false;
    Engine m_reading;
    Engine m_running;
};

} // namespace clyde::lsp
