#pragma once

#include "engine/session.h"
#include "plan/source_names.h"
#include "tune/space.h"

namespace clyde {

/// Holds configurations to `where` and to the device's limits, without building. For one thread at a time.
class Screen {
public:
    /// `experiment` and `space` outlive it. `kernels` and `constants` are those of any configuration, or none.
    static Result<Screen> create(const Experiment& experiment, const Space& space, const DeviceInfo& device,
                                 const std::vector<KernelInfo>& kernels, const Scope& constants = {});

    /// Where all configurations have one program, also holds them to its local arrays. Call before allows().
    void keepWithinArrays(Session& session, const Report& basis, Timeout timeout);

    /// After a mistake, it allows nothing.
    bool allows(ConfigIndex index);
    /// Why a configuration that is not allowed is not.
    Error objection(ConfigIndex index);
    /// A constraint that had no value for a configuration which nothing else excluded, as after a division by zero.
    const std::optional<Error>& mistake() const { return m_mistake; }

private:
    /// A tuned name, or one whose value follows from those.
    struct Varying {
        std::string name;
        std::vector<Expression> values; ///< one, or one for each choice of `axis`
        std::optional<std::size_t> axis;
    };
    struct Step {
        PlacedStep placed;
        std::vector<std::size_t> localAxes;
        std::vector<LocalArgument> localMemory;
        KernelInfo kernel; ///< the limits that hold for every configuration
        KernelBody body;
        Sizes localAsWritten;
    };

    enum class Finding : std::uint8_t { Unknown, Holds, Fails, HasNoValue };

    /// One thing that must hold. Most depend on few axes, so each combination of those is worked out once.
    struct Rule {
        enum class Kind { Varying, Constraint, Step, Buffer };

        Kind kind = Kind::Constraint;
        std::size_t tuned = 0; ///< among those of its kind
        std::vector<std::size_t> axes;
        std::vector<Finding> findings; ///< for each combination; empty if there are too many
    };

    Screen(const Experiment& experiment, const Space& space, DeviceInfo device)
        : m_experiment(&experiment), m_space(&space), m_device(std::move(device))
    {
    }

    Result<> findVarying(const Scope& constants);
    bool isOneProgram() const;
    void addStep(PlacedStep placed, const std::vector<KernelInfo>& kernels);
    void addRules();
    void addRule(Rule::Kind kind, std::size_t tuned, const std::vector<Expression>& used,
                 std::vector<std::size_t> axes = {});
    Finding findingOf(Rule& rule, ConfigIndex index);
    Result<bool> apply(const Rule& rule, ConfigIndex index, bool explains);
    Result<> judgeStep(ConfigIndex index, Step& step, bool explains) const;
    Result<> judgeBuffer(const BufferSpec& buffer, std::uint64_t elementSize) const;
    Result<> evaluateSizes(const std::vector<Quantity>& given, Sizes& sizes) const;

    const Experiment* m_experiment;
    const Space* m_space;
    DeviceInfo m_device;
    Scope m_scope;
    NameSet m_fromSource;           ///< the source's names, and the params that use them
    NameSet m_fromPlan;             ///< counters, sizes of buffers, and the params that use those
    std::vector<Varying> m_varying; ///< each after those that it uses
    std::vector<Step> m_steps;
    std::vector<std::pair<const BufferSpec*, std::uint64_t>> m_buffers; ///< those that vary, with an element's size
    std::vector<Rule> m_rules;
    std::optional<std::pair<ConfigIndex, std::size_t>> m_bound; ///< whose values m_scope has, and of how many names
    std::optional<Error> m_mistake;
};

} // namespace clyde
