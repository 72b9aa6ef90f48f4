#pragma once

#include "tune/contender.h"
#include "tune/search.h"
#include "tune/session_pool.h"
#include "tune/tuned_experiment.h"

#include <latch>

namespace clyde {

/// Builds configurations in a pool of processes, and has the device time one at a time.
class Tournament {
public:
    /// Called on any thread, by one at a time, while the record stands still. `pending` trials have been verified, and
    /// wait to be timed.
    using Listener = std::function<void(std::size_t pending)>;

    Tournament(Session& session, const TunedExperiment& tuned, std::size_t jobs, TuneRecord& record, Listener listener);

    /// Adds a trial to the record for each configuration that `search` gives, until that ends or a stop is requested.
    /// It fails only if the work that all configurations share does.
    Outcome<void> runHeats(Search& search);
    /// Times the leaders and the baseline again, in turns, until the fastest trial is one that was so timed, and in
    /// which the simulator finds no fault.
    void runFinals();

    /// See TuneReference::unverified(). Call after runHeats().
    std::vector<std::string> unverifiedOutputs() const
    {
        return *m_reference ? (*m_reference)->unverified() : std::vector<std::string>();
    }
    /// Why the simulator could not check a leader, if so.
    const std::optional<Error>& whyUnchecked() const { return m_whyUnchecked; }

    /// A lost link ends the search, and is held against no configuration.
    bool hasLostLink() const { return m_hasLostLink; }

private:
    struct Entry {
        TuneContender contender;
        std::size_t home = 0; ///< in the pool
        bool isBaseline = false;
    };

    std::optional<Entry> enterNext(Search& search, Session& session, std::size_t home);
    void runOnOwnCores(Search& search);
    void runOnHostCores(Search& search);
    void finishHeat(Search& search, Session& session, Entry& entry);
    TuneTrial* findOriginal();
    std::size_t homeOf(const TuneTrial& trial) const;
    TuneContender enterAgain(Session& session, const TuneTrial& trial);
    void checkLeaders();
    std::vector<TuneTrial*> chooseFinalists();
    void runFinal(const std::vector<TuneTrial*>& finalists);
    bool isStopped() const { return m_control.stopRequested || m_hasLostLink; }
    void noteLink(const Session& session);

    const TunedExperiment& m_tuned;
    const JobControl& m_control;
    TuneRecord& m_record;
    Listener m_listener;
    SessionPool m_pool;
    const bool m_isLarge; ///< see hasLargeBuffers()

    std::optional<Outcome<TuneReference>> m_reference;
    std::atomic<bool> m_hasLostLink = false;
    std::latch m_referenceIsMade{1};

    std::mutex m_recordMutex; ///< also for the search, and all below
    std::size_t m_pending = 0;
    std::optional<double> m_bestNs;
    std::map<ConfigIndex, std::size_t> m_homes;
    std::set<ConfigIndex> m_checked;
    std::optional<Error> m_whyUnchecked;
};

/// How many processes to build in: one for each core, as far as the device's memory holds their buffers.
std::size_t usualJobCount(const DeviceInfo& device, const Plan& plan, unsigned processors, std::uint64_t trials);

} // namespace clyde
