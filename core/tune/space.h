#pragma once

#include "plan/report.h"
#include "toml/editor.h"
#include "tune/grid.h"

namespace clyde {

/// One candidate value of an Axis.
struct Choice {
    std::string label;               ///< as people read it
    std::string toml;                ///< as the experiment takes it
    std::optional<Expression> value; ///< absent for a define that is text
};

/// Something that tuning varies.
struct Axis {
    enum class Kind { Define, Param, LocalSize };

    Kind kind = Kind::Define;
    Word name;
    std::vector<Choice> choices;
    /// Of a local size: the steps that share it, which dimension it is, and how many their launches have.
    std::vector<TomlPath> steps;
    std::size_t dimension = 0;
    std::size_t dimensions = 0;
};

/// The configurations of an experiment.
struct Space {
    std::vector<Axis> axes;
    Grid grid;
    std::string variant; ///< the one whose values it varies, or ""

    const Choice& choice(ConfigIndex index, std::size_t axis) const
    {
        return axes[axis].choices[grid.choice(index, axis)];
    }
    /// "BX=8 BY=4"
    std::string describe(ConfigIndex index) const;
    /// The experiment's text with the least edits that give it this configuration.
    Result<std::string> apply(ConfigIndex index, std::string text) const;
    /// The configuration that has the experiment's own values, if there is one. It has the overrides applied.
    std::optional<ConfigIndex> findAsWritten(const Experiment& experiment) const;
};

/// A step that launches a kernel, and where the experiment's text has it.
struct PlacedStep {
    const StepSpec* spec;
    TomlPath path;
    std::vector<Expression> repeats; ///< its own, and those of the groups around it
};

/// In the order of Plan::steps. `experiment` has the overrides applied.
std::vector<PlacedStep> placeSteps(const Experiment& experiment, const std::string& variant);

/// The space of `[tune.values]`, less the names that `overrides` fixes.
Result<Space> spaceOfValues(const Experiment& experiment, const Overrides& overrides);

} // namespace clyde
