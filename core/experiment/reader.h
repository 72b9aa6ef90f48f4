#pragma once

#include "experiment/experiment.h"
#include "experiment/keys.h"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace clyde {

/// One table of an experiment. Its getters note each mistake and go on, giving an empty value, as they do for an
/// absent key.
class TableReader {
public:
    /// Reports keys that this `kind` of table lacks; with no kind, any are allowed. `what` names it: "a step".
    TableReader(const Value& table, std::optional<Table> kind, std::string what, Diagnostics& mistakes);

    const Value& table() const { return m_table; }
    /// No further mistake will be noted, so none is worth a search.
    bool isFull() const { return m_mistakes.size() >= mostMistakes; }
    void report(Error error) const;
    template <typename... Args>
    void report(const SourceLocation& location, fmt::format_string<Args...> format, Args&&... args) const
    {
        report(Error{fmt::format(format, std::forward<Args>(args)...), location});
    }

    /// Reports a missing key, unless an unknown one was probably meant for it. `remark` follows the key's example.
    void requireKey(std::string_view key, std::string_view remark = {}) const;
    /// The position among the table's alternatives of the one that is present, and its value. Reports a second.
    /// A switch that is false does not count.
    std::optional<std::pair<std::size_t, const Value*>> alternative() const;

    /// The value of `key` if it is of this kind; else null.
    const Value* find(std::string_view key, Value::Kind kind) const;
    std::span<const Value> entries(std::string_view key) const;
    /// The tables of `[[key]]`.
    std::vector<TableReader> tables(std::string_view key, const std::string& what) const;
    TableReader nested(const Value& table, std::optional<Table> kind, std::string what) const
    {
        return {table, kind, std::move(what), m_mistakes};
    }

    bool flag(std::string_view key, bool otherwise) const;
    std::optional<Word> word(std::string_view key) const;
    /// The index of the key's string among its choices, or 0.
    std::size_t choice(std::string_view key) const;
    std::optional<Quantity> quantity(std::string_view key) const;
    Quantity quantityOf(const Value& value) const;
    /// For these two, a lone value stands for a list of one.
    std::vector<Word> words(std::string_view key) const;
    std::vector<Quantity> quantities(std::string_view key) const;
    /// Reports a name that formulas and expressions could not use.
    void requireIdentifier(const Word& name) const;

private:
    static constexpr std::size_t mostMistakes = 100;

    void reportUnknownKeys() const;
    std::span<const Value> items(std::string_view key) const;

    const Value& m_table;
    std::optional<Table> m_kind;
    std::string m_what;
    Diagnostics& m_mistakes;
    mutable bool m_isSuspect = false; ///< a mistake is known that may explain a missing key
};

/// A path from the file, made absolute.
Word besideFile(Word path);

std::vector<BufferSpec> readBuffers(const TableReader& top);
std::vector<StepSpec> readSteps(const TableReader& owner);
std::vector<CheckSpec> readChecks(const TableReader& top);
GoalsSpec readGoals(const TableReader& reader, const Experiment& experiment);

} // namespace clyde
