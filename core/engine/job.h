#pragma once

#include <QString>

#include <chrono>
#include <memory>

namespace clyde {

/// What a job is to the user.
struct JobInfo {
    enum class Role {
        Upkeep,     ///< never shown, and Stop leaves it alone
        Background, ///< nobody asked for it, so it is shown, and Stop ends it, only once it is slow
        Command,    ///< shown from the start
    };

    Role role = Role::Upkeep;
    QString activity; ///< "Tuning"
};

/// A handle to work that an Engine was given, for use on the engine's thread. A default one stands for no work.
class Job {
public:
    /// Until its completion begins, or it is cancelled.
    bool isPending() const;
    bool isWaiting() const;
    /// Begun, and neither stopped nor cancelled.
    bool isRunning() const;
    /// Whether the user should know of it, and be able to stop it.
    bool isShown() const;
    /// Since it began.
    std::chrono::milliseconds age() const;
    const JobInfo& info() const;

    /// Kills the helper process that it waits for, so that it completes with what it has. Before its start, cancels.
    void stop() const;
    /// As stop(), but it completes with no result.
    void cancel() const;
    /// For work that a newer job replaces: one that has begun is left to finish, which keeps its helper process warm.
    void cancelIfWaiting() const;

private:
    friend class Engine;
    struct State;

    std::shared_ptr<State> m_state;
};

} // namespace clyde
