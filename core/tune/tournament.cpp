#include "tune/tournament.h"

#include "device/quirks.h"

#include <QElapsedTimer>

namespace clyde {
namespace {

constexpr std::uint64_t heatRepeats = 7;
/// A configuration whose runs take this much longer than the best so far is dropped.
constexpr double losingFactor = 1.5;
constexpr double losingMarginNs = 5000;

/// Among very many that are alike, some lucky time is always below those that were taken again.
constexpr int mostFinals = 10;
constexpr std::size_t leastFinalists = 3;
constexpr std::size_t mostFinalists = 8;
constexpr double finalistFactor = 1.1;
constexpr RepeatRule finalTurn{.leastRepeats = 3, .mostRepeats = 3};
constexpr int leastRounds = 3;
constexpr int mostRounds = 15;
constexpr std::chrono::milliseconds timeForMoreRounds{400};

/// A runner keeps only so many programs.
constexpr std::size_t mostWaitingInSession = 10;
constexpr std::size_t usualWaitingInSession = 8;
/// A guided search must hear results several times.
constexpr std::size_t leastGuidedBatches = 8;

constexpr std::uint64_t largeHeatRepeats = 2;
constexpr int largeFinalRounds = 2;
constexpr RepeatRule largeFinalTurn{.leastRepeats = 2, .mostRepeats = 2, .countsFirstPass = true};
/// A process pays for filling large buffers of its own only if it takes so many builds off the others.
constexpr std::uint64_t trialsForLargeJob = 8;

std::uint64_t bytesOfBuffers(const Plan& plan)
{
    std::uint64_t bytes = 0;
    for (const BufferPlan& buffer : plan.buffers)
        bytes += buffer.contents.byteSize();
    return bytes;
}

/// Restoring and judging those takes longer than building, so a configuration runs less often and is judged once.
bool hasLargeBuffers(const Plan& plan)
{
    return bytesOfBuffers(plan) >= 200 << 20;
}

} // namespace

Tournament::Tournament(Session& session, const TunedExperiment& tuned, std::size_t jobs, TuneRecord& record,
                       Listener listener)
    : m_tuned(tuned), m_control(session.control()), m_record(record), m_listener(std::move(listener)),
      m_pool(session, jobs), m_isLarge(hasLargeBuffers(*tuned.basis.plan))
{
    if (const TuneTrial* best = record.best())
        m_bestNs = best->timeNs;
    if (const TuneTrial* original = findOriginal())
        m_record.baseline = *original;
}

TuneTrial* Tournament::findOriginal()
{
    const auto found = std::ranges::find(m_record.trials, m_record.original,
                                         [](const TuneTrial& trial) { return std::optional(trial.index); });
    return found == m_record.trials.end() ? nullptr : &*found;
}

Outcome<void> Tournament::runHeats(Search& search)
{
    if (quirks::sharesHostCores(*m_tuned.basis.device))
        runOnHostCores(search);
    else
        runOnOwnCores(search);
    CLYDE_TRY(m_reference->map([](const TuneReference&) {}));
    return {};
}

std::size_t Tournament::homeOf(const TuneTrial& trial) const
{
    const auto found = m_homes.find(trial.index);
    return found == m_homes.end() ? 0 : found->second;
}

void Tournament::noteLink(const Session& session)
{
    if (session.hasLostLink())
        m_hasLostLink = true;
}

/// The first session begins with the reference and the baseline, while the others build.
std::optional<Tournament::Entry> Tournament::enterNext(Search& search, Session& session, std::size_t home)
{
    const Timeout timeout = m_tuned.runTimeout;
    std::optional<Entry> entry;
    if (home == 0 && !m_reference) {
        m_reference = TuneReference::make(session, *m_tuned.basis.device, *m_tuned.basis.plan, m_tuned.request.timeout);
        m_referenceIsMade.count_down();
        if (m_tuned.basisIsAsWritten)
            entry = {TuneContender(0, m_tuned.basis, timeout), home, true};
    }
    if (!entry) {
        std::unique_lock lock(m_recordMutex);
        const std::optional<ConfigIndex> index = isStopped() ? std::nullopt : search.next();
        lock.unlock();
        if (!index)
            return std::nullopt;
        entry = {TuneContender(*index, m_tuned.prepare(session, *index), timeout), home};
    }
    noteLink(session);
    m_referenceIsMade.wait();
    if (!*m_reference)
        return std::nullopt;
    entry->contender.adopt(**m_reference);
    return entry;
}

/// Builds go on while the device runs one configuration after another.
void Tournament::runOnOwnCores(Search& search)
{
    std::mutex device;
    m_pool.runOnAll([&](Session& session, std::size_t home) {
        while (std::optional<Entry> entry = enterNext(search, session, home)) {
            const std::scoped_lock lock(device);
            finishHeat(search, session, *entry);
        }
    });
}

/// A compiler would take cores from a kernel. So a batch is built and verified side by side, which also generates its
/// code, and is then timed while all else rests.
void Tournament::runOnHostCores(Search& search)
{
    const std::size_t usual = m_pool.size() * usualWaitingInSession;
    const std::size_t batchSize =
        search.isExhaustive() ? usual
                              : std::clamp<std::size_t>(search.total() / leastGuidedBatches, m_pool.size(), usual);
    for (bool isFirst = true;; isFirst = false) {
        std::vector<Entry> batch;
        std::atomic<std::size_t> begun = 0;
        m_pool.runOnAll([&](Session& session, std::size_t home) {
            for (std::size_t own = 0; own < mostWaitingInSession; ++own) {
                const bool mustBegin = isFirst && home == 0 && own == 0;
                std::optional<Entry> entry =
                    begun++ < batchSize || mustBegin ? enterNext(search, session, home) : std::nullopt;
                if (!entry)
                    return;
                if (!m_isLarge)
                    entry->contender.verify(session);
                noteLink(session);
                const std::scoped_lock lock(m_recordMutex);
                m_listener(m_pending += entry->isBaseline ? 0 : 1);
                batch.push_back(std::move(*entry));
            }
        });
        if (batch.empty())
            return;
        for (Entry& entry : batch) {
            m_pending -= entry.isBaseline ? 0 : 1;
            m_pool.runOn(entry.home, [&](Session& session, std::size_t) { finishHeat(search, session, entry); });
        }
    }
}

/// The caller has the device to itself.
void Tournament::finishHeat(Search& search, Session& session, Entry& entry)
{
    if (m_hasLostLink)
        return;
    TuneContender& contender = entry.contender;
    const std::uint64_t repeats = m_isLarge ? largeHeatRepeats : heatRepeats;
    RepeatRule rule{.leastRepeats = repeats, .mostRepeats = repeats};
    if (m_bestNs && !entry.isBaseline)
        rule.giveUpAboveNs = std::uint64_t(*m_bestNs * losingFactor + losingMarginNs);
    contender.time(session, rule);
    if (quirks::sharesHostCores(*m_tuned.basis.device) && contender.clearTimeout()) {
        // Its process is gone. Should this build fail, so does the run.
        (void)session.build(*m_tuned.basis.device, contender.program(), m_tuned.request.timeout);
        contender.time(session, rule);
    }
    noteLink(session);
    if (contender.wasStopped() || m_hasLostLink)
        return;

    const TuneTrial& trial = contender.trial();
    const std::scoped_lock lock(m_recordMutex);
    if (entry.isBaseline ? !findOriginal() : trial.index == m_record.original)
        m_record.baseline = trial;
    if (!entry.isBaseline) {
        m_record.trials.push_back(trial);
        m_homes[trial.index] = entry.home;
        search.tell(trial.index, trial.isOk() ? std::optional(trial.timeNs) : std::nullopt);
        if (trial.isOk())
            m_bestNs = std::min(trial.timeNs, m_bestNs.value_or(trial.timeNs));
    }
    m_listener(m_pending);
}

void Tournament::runFinals()
{
    checkLeaders();
    for (int final = 0; final < mostFinals && !isStopped() && m_record.best() && !m_record.ranked().front()->wasRetimed;
         ++final) {
        runFinal(chooseFinalists());
        checkLeaders();
    }
}

TuneContender Tournament::enterAgain(Session& session, const TuneTrial& trial)
{
    const bool isBaseline = m_record.baseline && &trial == &*m_record.baseline;
    TuneContender contender(trial.index, isBaseline ? m_tuned.basis : m_tuned.prepare(session, trial.index),
                            m_tuned.runTimeout);
    contender.adopt(**m_reference);
    return contender;
}

/// A fault can leave the right values here and wrong ones elsewhere. Checks go on until the best has none.
void Tournament::checkLeaders()
{
    while (!isStopped() && m_record.best() && m_checked.insert(m_record.best()->index).second) {
        TuneTrial& best = m_record.trials[m_record.best() - m_record.trials.data()];
        m_pool.runOn(homeOf(best), [&](Session& session, std::size_t) {
            TuneContender contender = enterAgain(session, best);
            m_whyUnchecked = contender.check(session);
            noteLink(session);
            if (contender.trial().isOk() || isStopped())
                return;
            const std::uint64_t buildNs = best.buildNs;
            best = contender.trial();
            best.buildNs = buildNs;
        });
    }
    if (const TuneTrial* original = findOriginal())
        m_record.baseline = *original;
}

std::vector<TuneTrial*> Tournament::chooseFinalists()
{
    const double bound = m_record.ranked().front()->timeNs * finalistFactor;
    std::vector<TuneTrial*> finalists;
    bool hasEarlierWinner = false;
    for (const TuneTrial* trial : m_record.ranked()) {
        const bool leads = finalists.size() < (trial->timeNs <= bound ? mostFinalists : leastFinalists);
        if (trial->isOk() && (leads || (trial->wasRetimed && !hasEarlierWinner))) {
            finalists.push_back(&m_record.trials[trial - m_record.trials.data()]);
            hasEarlierWinner |= trial->wasRetimed;
        }
    }
    TuneTrial* original = findOriginal();
    if (!original && m_record.baseline)
        original = &*m_record.baseline;
    if (original && original->isOk() && std::ranges::count(finalists, original) == 0)
        finalists.push_back(original);
    return finalists;
}

void Tournament::runFinal(const std::vector<TuneTrial*>& finalists)
{
    std::vector<Entry> entries;
    for (const TuneTrial* trial : finalists) {
        const bool isBaseline = m_record.baseline && trial == &*m_record.baseline;
        const bool ranHere = isBaseline || m_homes.contains(trial->index);
        m_pool.runOn(isBaseline ? 0 : homeOf(*trial), [&](Session& session, std::size_t home) {
            TuneContender contender = enterAgain(session, *trial);
            if (!m_isLarge || !ranHere)
                contender.verify(session);
            noteLink(session);
            entries.push_back({std::move(contender), home});
        });
    }

    std::vector<std::vector<std::uint64_t>> samples(entries.size());
    const int fewestRounds = m_isLarge ? largeFinalRounds : leastRounds;
    QElapsedTimer clock;
    clock.start();
    for (int round = 0; round < (clock.hasExpired(timeForMoreRounds.count()) ? fewestRounds : mostRounds); ++round) {
        for (std::size_t turn = 0; turn < entries.size(); ++turn) {
            const std::size_t which = (turn + round) % entries.size();
            TuneContender& contender = entries[which].contender;
            m_pool.runOn(entries[which].home, [&](Session& session, std::size_t) {
                if (m_isLarge)
                    contender.timeOnly(session, largeFinalTurn);
                else
                    contender.time(session, finalTurn);
                noteLink(session);
            });
            std::ranges::copy(contender.trial().samplesNs, std::back_inserter(samples[which]));
        }
    }
    for (std::size_t which = 0; which < entries.size() && !isStopped(); ++which) {
        TuneTrial& trial = *finalists[which];
        const std::uint64_t buildNs = trial.buildNs;
        trial = entries[which].contender.trial();
        trial.buildNs = buildNs;
        trial.wasRetimed = trial.isOk();
        if (trial.isOk())
            trial.setSamples(std::move(samples[which]));
    }
}

std::size_t usualJobCount(const DeviceInfo& device, const Plan& plan, unsigned processors, std::uint64_t trials)
{
    constexpr std::uint64_t mostJobs = 16;
    constexpr std::uint64_t bytesOfContext = 384 << 20;
    const std::uint64_t bytes = bytesOfContext + 2 * bytesOfBuffers(plan); // with the copy that restores them
    const std::uint64_t fitting = device.globalMemSize / 4 * 3 / bytes;
    const std::uint64_t useful = hasLargeBuffers(plan) ? trials / trialsForLargeJob : mostJobs;
    return std::clamp<std::uint64_t>(std::min({std::uint64_t(processors), fitting, useful}), 1, mostJobs);
}

} // namespace clyde
