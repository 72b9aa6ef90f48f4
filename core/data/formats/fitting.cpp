#include "data/formats/fitting.h"

#include "base/checked.h"
#include "base/text.h"
#include "base/units.h"
#include "system/parallel.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <map>
#include <mutex>
#include <set>

namespace clyde {
namespace {

std::set<std::uint64_t> axisBoundaries(const Shape& shape)
{
    std::set<std::uint64_t> boundaries{1};
    std::uint64_t product = 1;
    for (const std::uint64_t extent : shape)
        boundaries.insert(product *= extent);
    return boundaries;
}

bool regroups(const Shape& a, const Shape& b)
{
    return std::ranges::includes(axisBoundaries(a), axisBoundaries(b)) ||
           std::ranges::includes(axisBoundaries(b), axisBoundaries(a));
}

Result<Shape> fitDeclared(const Shape& found, const Shape& wanted, std::string_view noun, const DataRequest& request)
{
    const std::uint64_t have = checkedProduct(found).value_or(0);
    const std::uint64_t need = checkedProduct(wanted).value_or(0);
    const Shape declared = request.shape.value_or(wanted);
    if (have != need)
        return fail("it holds {}{}, but {}{} needs {}", formatCount(have, noun),
                    found.size() > 1 ? " in shape " + describeShape(found) : "", request.type.name,
                    describeShape(declared), formatCount(need));
    if (!regroups(found, wanted))
        return fail("its shape is {}, which does not fit {}{}; shapes list the slowest axis first, so rows before "
                    "columns",
                    describeShape(found), request.type.name, describeShape(declared));
    return declared;
}

/// "Pos X", "pos_x" and "pos.x" are one name.
std::string looseName(std::string_view name)
{
    std::string loose;
    for (const char c : lowerCase(name)) {
        if (std::isalnum(static_cast<unsigned char>(c)) != 0)
            loose += c;
        else if (!loose.empty() && !loose.ends_with('_'))
            loose += '_';
    }
    return loose.ends_with('_') ? loose.substr(0, loose.size() - 1) : loose;
}

/// "pos.y" as a file that keeps vectors as arrays calls it: "pos[1]".
std::string indexedName(const std::string& name)
{
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos)
        return name;
    const std::string_view last = std::string_view(name).substr(dot + 1);
    std::size_t index = std::string_view::npos;
    if (last.size() == 1)
        index = std::string_view("xyzw").find(last[0]);
    else if (last.size() == 2 && last[0] == 's')
        index = std::string_view("0123456789abcdef").find(last[1]);
    return index == std::string_view::npos ? name : fmt::format("{}[{}]", name.substr(0, dot), index);
}

/// A name that several columns have finds none of them.
class NameIndex {
public:
    explicit NameIndex(std::span<const std::string> names)
    {
        for (std::size_t i = 0; i < names.size(); ++i) {
            m_exact.emplace(names[i], i);
            m_loose.emplace(looseName(names[i]), i);
        }
    }

    std::optional<std::size_t> find(const std::string& name) const
    {
        for (const std::string& spelling : {name, indexedName(name)}) {
            if (m_exact.count(spelling) == 1)
                return m_exact.find(spelling)->second;
            if (m_loose.count(looseName(spelling)) == 1)
                return m_loose.find(looseName(spelling))->second;
        }
        return std::nullopt;
    }

private:
    std::multimap<std::string, std::size_t> m_exact;
    std::multimap<std::string, std::size_t> m_loose;
};

} // namespace

std::string describeShape(const Shape& shape)
{
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

Result<Shape> fitElements(const Shape& found, const DataRequest& request)
{
    return fitDeclared(found, request.shape.value_or(found), "element", request);
}

Result<Shape> fitScalars(Shape found, const DataRequest& request)
{
    const std::uint64_t columns = columnsOf(request.type).size();
    if (request.shape) {
        Shape wanted = *request.shape;
        wanted.push_back(columns);
        return fitDeclared(found, wanted, "value", request);
    }
    if (found.size() > 1 && columns > 1) {
        if (found.back() != columns)
            return fail("its shape is {}, but {} needs a last axis of {}", describeShape(found), request.type.name,
                        columns);
        found.pop_back();
    } else if (found.back() % columns != 0) {
        return fail("it holds {}, but each {} takes {}", formatCount(found.back(), "value"), request.type.name,
                    columns);
    } else {
        found.back() /= columns;
    }
    return found;
}

Result<std::vector<std::size_t>> matchColumns(std::span<const std::string> names, const ElementType& type)
{
    const NameIndex index(names);
    const std::vector<Column> columns = columnsOf(type);
    std::vector<std::size_t> places;
    std::optional<std::string> missing;
    bool inOrder = names.size() == columns.size();
    for (const Column& column : columns) {
        const auto place = index.find(column.name);
        inOrder = inOrder && place.value_or(places.size()) == places.size();
        places.push_back(place.value_or(places.size()));
        if (!place && !missing)
            missing = column.name;
    }
    const std::string listed =
        fmt::format("{}{}", fmt::join(names.first(std::min<std::size_t>(names.size(), 12)), ", "),
                    names.size() > 12 ? ", ..." : "");
    if (missing && !inOrder)
        return missing->empty()
                   ? fail("it has {} ({}), but {} is one number", formatCount(names.size(), "column"), listed,
                          type.name)
                   : fail("it has no column for '{}' of {}; its columns are {}", *missing, type.name, listed);
    if (std::set(places.begin(), places.end()).size() < places.size())
        return fail("its columns ({}) do not tell the fields of {} apart", listed, type.name);
    return places;
}

Result<Bytes> allocateContents(std::uint64_t size)
{
    return Bytes::allocate(size, size < (1 << 20) ? Bytes::Sharing::Private : Bytes::Sharing::BetweenProcesses);
}

Result<Array> allocateArray(const ElementType& type, const Shape& shape)
{
    const auto size = checkedProduct(shape, type.size);
    if (!size)
        return fail("{}{} is too large", type.name, describeShape(shape));
    Bytes stored = CLYDE_TRY(allocateContents(*size));
    stored.populate();
    return Array{type, shape, std::move(stored)};
}

Result<> tryEachChunk(std::uint64_t total, std::uint64_t chunkSize,
                      const std::function<Result<>(std::uint64_t first, std::uint64_t count)>& work)
{
    std::mutex mutex;
    std::atomic<std::uint64_t> failedAt = total;
    Result<> outcome;
    forEachChunk(total, chunkSize, [&](std::uint64_t first, std::uint64_t count) {
        if (first > failedAt)
            return;
        Result<> result = work(first, count);
        const std::scoped_lock lock(mutex);
        if (!result && first < failedAt) {
            failedAt = first;
            outcome = std::move(result);
        }
    });
    return outcome;
}

} // namespace clyde
