#pragma once

#include "data/array.h"
#include "experiment/experiment.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// The number or expression that the file gives for one column.
struct ColumnValue {
    std::size_t column = 0;
    const Value* value = nullptr;
};

/// Matches values as written to the columns of a type.
class ElementValues {
public:
    ElementValues(const ElementType& type, const Scope& scope);

    const std::vector<Column>& columns() const { return m_columns; }
    Result<ColumnRange> rangeOf(const Word& field);

    /// A lone number goes to every column of `field`, a list gives each one, and a table gives those that it names.
    Result<std::vector<ColumnValue>> match(const Value& value, const std::string& field = {});
    /// Evaluates the value, which must fit its column.
    Result<Number> numberFor(const ColumnValue& given) const;
    /// Evaluates the value and writes it to its place in `element`.
    Result<> store(const ColumnValue& given, std::byte* element) const;

    /// The array whose elements, or their `field`, are listed. The list gives the shape if there is none.
    Result<Array> readList(const Value& list, const std::optional<Shape>& shape, const Word& field = {});

private:
    Result<> matchInto(std::vector<ColumnValue>& matches, const Value& value, const Word& field);

    const ElementType& m_type;
    const Scope& m_scope;
    std::vector<Column> m_columns;
    std::map<std::string, ColumnRange> m_ranges;
};

} // namespace clyde
