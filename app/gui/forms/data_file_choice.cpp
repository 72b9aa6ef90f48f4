#include "gui/forms/data_file_choice.h"

#include "base/checked.h"
#include "data/formats/data_file.h"
#include "draft/model.h"
#include "gui/forms/contents.h"
#include "plan/image_formats.h"
#include "source/c_tokens.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace clyde {
namespace {

/// Values in TOML's notation, by param.
using ParamValues = std::map<std::string, std::string>;

/// The params that a shape is made of, with the file's sizes. Empty if it is not made of params that can take them.
ParamValues paramsFitting(const ExperimentDocument& document, const TomlPath& shapePath, const Shape& found)
{
    const std::vector<TomlPath> axes = document.elementsOf(shapePath);
    const Shape sizes = axes.size() == 1 ? Shape{checkedProduct(found).value_or(0)} : found;
    ParamValues params;
    for (std::size_t axis = 0; axis < axes.size() && axes.size() == sizes.size(); ++axis) {
        const std::string name = document.plainText(axes[axis]);
        const std::string size = std::to_string(sizes[axis]);
        if (!Number::parse(document.plainText(document.inEffect({"params", name}))) ||
            params.emplace(name, size).first->second != size)
            return {};
    }
    return params;
}

bool mentionsAny(const Value& item, const std::set<std::string>& names)
{
    const std::string text = item.key == "file" || item.key == "type" ? "" : item.plainText();
    const auto isNamed = [&](const Token& token) { return names.contains(std::string(token.text)); };
    return std::ranges::any_of(tokenize(text), isNamed) ||
           std::ranges::any_of(item.children, [&](const Value& child) { return mentionsAny(child, names); });
}

/// The other buffers and images that depend on the params, directly or through further params and defines.
std::vector<std::string> otherUsers(const ExperimentDocument& document, const std::string& memory,
                                    const ParamValues& params)
{
    std::set<std::string> names;
    for (const auto& [name, value] : params)
        names.insert(name);
    for (std::size_t known = 0; std::exchange(known, names.size()) < names.size();)
        for (const char* table : {"params", "defines"})
            for (const std::string& name : document.keysInEffect(table))
                if (mentionsAny(*document.find(document.inEffect({table, name})), names))
                    names.insert(name);
    std::vector<std::string> users = document.memoryNames();
    std::erase_if(users, [&](const std::string& other) {
        return other == memory || !mentionsAny(*document.find(document.memoryPath(other)), names);
    });
    return users;
}

Result<> setParams(ExperimentDocument& document, const ParamValues& params)
{
    for (const auto& [name, value] : params)
        CLYDE_TRY(document.set(document.inEffect({"params", name}), value));
    return {};
}

QString describeParams(const ParamValues& params)
{
    QStringList parts;
    for (const auto& [name, value] : params)
        parts << QString::fromStdString(fmt::format("{} = {}", name, value));
    return parts.join(", ");
}

/// What becomes of the params in a buffer's shape when it is given a file.
class FileChoice {
public:
    FileChoice(const ExperimentDocument& document, std::string memory, std::string notation, const Shape& found,
               bool hasShapeAlready)
        : m_memory(std::move(memory)), m_notation(std::move(notation))
    {
        const TomlPath shape = document.memoryPath(m_memory) / "shape";
        m_new = paramsFitting(document, shape, found);
        if (document.find(shape) &&
            (hasShapeAlready || (!m_new.empty() && document.elementsOf(shape).size() == found.size())))
            m_shape = document.notationOf(*document.find(shape));
        std::erase_if(m_new, [&](const auto& param) {
            return document.plainText(document.inEffect({"params", param.first})) == param.second;
        });
        for (const auto& [name, value] : m_new)
            m_old[name] = document.notationOf(*document.find(document.inEffect({"params", name})));
        m_users = otherUsers(document, m_memory, m_new);
        // Pictures and matrices share their axes. A list's length may be shared only because a draft guessed so.
        const auto hasOwnSize = [&document](const std::string& user) {
            return !keyPresent(document, document.memoryPath(user), {"file", "values", "script"}, "").empty();
        };
        m_resizes =
            m_users.empty() || (document.elementsOf(shape).size() > 1 && std::ranges::none_of(m_users, hasOwnSize));
    }

    Result<> apply(ExperimentDocument& document) const
    {
        const TomlPath table = document.memoryPath(m_memory);
        if (!document.find(table))
            return fail("the experiment no longer has '{}'", m_memory);
        CLYDE_TRY(replaceContents(document, table, "file", m_notation));
        CLYDE_TRY(setParams(document, m_resizes ? m_new : m_old));
        return document.setOrRemove(table / "shape", m_resizes ? m_shape : "");
    }

    /// Tells what was done about shared params, and offers the opposite.
    std::optional<ExperimentForm::Offer> offer() const
    {
        if (m_users.empty())
            return std::nullopt;
        FileChoice opposite = *this;
        opposite.m_resizes = !m_resizes;
        const auto change = [opposite](ExperimentDocument& document) { return opposite.apply(document); };
        const QString users = QString::fromStdString(fmt::to_string(fmt::join(m_users, ", ")));
        if (m_resizes)
            return {{QObject::tr("The file set %1, which also changes %2.").arg(describeParams(m_new), users),
                     QObject::tr("Keep %1").arg(describeParams(m_old)), change}};
        return {{QObject::tr("%1 has the size of its file. %2 is unchanged, since it is used by %3 too.")
                     .arg(QString::fromStdString(m_memory), describeParams(m_old), users),
                 QObject::tr("Set %1").arg(describeParams(m_new)), change}};
    }

private:
    std::string m_memory;
    std::string m_notation; ///< of the file's path
    std::string m_shape;    ///< as written, if it fits the file once the params do
    ParamValues m_old;
    ParamValues m_new;
    std::vector<std::string> m_users;
    bool m_resizes = false;
};

void takeDataFile(ExperimentForm& form, const std::string& memory, const std::string& path, const Shape& shape)
{
    const BufferPlan* planned = form.plannedBuffer(memory);
    const bool hasShapeAlready = planned && planned->contents.shape == shape;
    std::optional<ExperimentForm::Offer> offer;
    const bool isTaken = form.edit([&](ExperimentDocument& document) {
        const FileChoice choice(document, memory, tomlString(pathAsWritten(form, path)), shape, hasShapeAlready);
        offer = choice.offer();
        return choice.apply(document);
    });
    if (isTaken && offer)
        form.makeOffer(std::move(*offer));
}

} // namespace

void bindDataFile(ExperimentForm& form, const std::string& memory, const std::string& path)
{
    if (path.empty())
        return;
    const BufferPlan* planned = form.plannedBuffer(memory);
    const std::string declared = form.document().plainText({"buffers", memory, "type"});
    std::optional<ElementType> type = form.program() ? drafting::layoutOf(declared, *form.program()) : std::nullopt;
    if (!type && !planned)
        return form.complain({fmt::format("the type of '{}' is not known yet: correct the experiment first", memory)});
    const DataRequest request{
        type ? *type : planned->contents.type, {}, planned ? pixelLayoutOf(*planned) : std::nullopt, memory};
    const auto shapeOfFile = [path, request,
                              present = planned ? std::optional(planned->contents.shape) : std::nullopt] {
        Result<Array> array = readDataFile(path, request);
        // The shape that the buffer has may settle a table that can be read in two ways.
        if (!array && present && readDataFile(path, {request.type, present, request.pixels, request.name}))
            return Result<Shape>(*present);
        return array.map([](const Array& read) { return read.shape; });
    };

    auto* watcher = new QFutureWatcher<Result<Shape>>(&form);
    QObject::connect(watcher, &QFutureWatcherBase::finished, &form,
                     [&form, watcher, memory, path, experiment = form.context().experimentPath()] {
                         watcher->deleteLater();
                         const Result<Shape> shape = watcher->result();
                         if (form.context().experimentPath() != experiment)
                             return;
                         shape ? takeDataFile(form, memory, path, *shape) : form.complain(shape.error());
                     });
    watcher->setFuture(QtConcurrent::run(shapeOfFile));
}

} // namespace clyde
