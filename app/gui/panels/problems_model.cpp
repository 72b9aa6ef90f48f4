#include "gui/panels/problems_model.h"

#include "gui/editor/presentation.h"
#include "system/files.h"

#include <algorithm>

namespace clyde {
namespace {

QString describePlace(const SourceLocation& location)
{
    std::string place = fileNameOf(location.file);
    if (location.line > 0)
        place += fmt::format("{}{}", place.empty() ? "line " : ":", location.line);
    if (location.line > 0 && location.column > 0)
        place += fmt::format(":{}", location.column);
    return QString::fromStdString(place);
}

QString headline(const Diagnostic& diagnostic)
{
    QString text = QString::fromStdString(diagnostic.message.substr(0, 500)).simplified();
    const auto followers = std::ranges::count(diagnostic.children, Severity::Error, &Diagnostic::severity);
    if (followers > 0 && !diagnostic.isNoise)
        text += followers == 1 ? QObject::tr("  (1 more error follows from this)")
                               : QObject::tr("  (%L1 more errors follow from this)").arg(followers);
    return text;
}

QIcon symbolOf(const Diagnostic& diagnostic)
{
    if (diagnostic.role == Role::IncludeStep || diagnostic.role == Role::MacroStep)
        return icon(diagnostic.role == Role::IncludeStep ? "file" : "step", Colour::Muted);
    return diagnostic.isNoise || diagnostic.role == Role::Detail ? icon("log", Colour::Muted)
                                                                 : iconOf(diagnostic.severity);
}

/// Moves the noise among `parent`'s children under one last child, and excerpts of a log into its help.
void foldAway(Diagnostic& parent)
{
    const auto isFolded = [&parent](const Diagnostic& child) {
        return child.role == Role::Excerpt || (child.isNoise && !parent.isNoise);
    };
    Diagnostic noise{.severity = Severity::Note, .isNoise = true};
    for (Diagnostic& child : parent.children) {
        foldAway(child);
        if (child.role == Role::Excerpt)
            parent.help += '\n' + child.message;
        else if (isFolded(child))
            noise.children.push_back(child);
    }
    std::erase_if(parent.children, isFolded);
    if (!noise.children.empty()) {
        noise.origin = noise.children.front().origin;
        noise.message = fmt::format("Routine compiler messages ({})", noise.children.size());
        parent.children.push_back(std::move(noise));
    }
}

} // namespace

QString describeOrigin(Origin origin)
{
    switch (origin) {
    case Origin::Experiment:
        return QObject::tr("experiment");
    case Origin::Driver:
        return QObject::tr("driver");
    case Origin::Clang:
        return QObject::tr("clang");
    case Origin::DriverAndClang:
        return QObject::tr("driver + clang");
    case Origin::Run:
        return QObject::tr("run");
    case Origin::Check:
        return QObject::tr("check");
    case Origin::Preflight:
        return QObject::tr("Clyde");
    }
    return {};
}

void ProblemsModel::setDiagnostics(Diagnostics diagnostics)
{
    beginResetModel();
    m_root.children = std::move(diagnostics);
    if (!std::ranges::is_sorted(m_root.children, {}, &Diagnostic::severity))
        std::ranges::stable_sort(m_root.children, {}, &Diagnostic::severity);
    foldAway(m_root);
    m_problemCount = static_cast<int>(std::ranges::count(m_root.children, false, &Diagnostic::isNoise));

    m_nodes = {{&m_root, 0}};
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        m_nodes[i].firstChild = m_nodes.size();
        for (const Diagnostic& child : m_nodes[i].diagnostic->children)
            m_nodes.push_back({&child, i});
    }
    endResetModel();
}

const Diagnostic* ProblemsModel::diagnosticAt(const QModelIndex& index) const
{
    return index.isValid() ? nodeAt(index).diagnostic : nullptr;
}

int ProblemsModel::count(Severity severity) const
{
    return static_cast<int>(std::ranges::count_if(
        m_root.children, [severity](const Diagnostic& one) { return one.severity == severity && !one.isNoise; }));
}

QModelIndex ProblemsModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).firstChild + row) : QModelIndex();
}

QModelIndex ProblemsModel::parent(const QModelIndex& child) const
{
    const std::size_t id = nodeAt(child).parent;
    return id == 0 ? QModelIndex() : createIndex(static_cast<int>(id - m_nodes[m_nodes[id].parent].firstChild), 0, id);
}

int ProblemsModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).diagnostic->children.size());
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Diagnostic& diagnostic = *diagnosticAt(index);
    const bool isMessage = index.column() == MessageColumn;
    if (role == Qt::DisplayRole)
        return isMessage                       ? headline(diagnostic)
               : index.column() == PlaceColumn ? describePlace(diagnostic.location)
                                               : describeOrigin(diagnostic.origin);
    if (role == Qt::DecorationRole && isMessage)
        return symbolOf(diagnostic);
    if (role == Qt::AccessibleTextRole && isMessage)
        return QString::fromUtf8(nameOf(diagnostic.severity)) + ": " + headline(diagnostic);
    if (role == Qt::ForegroundRole && (!isMessage || diagnostic.isNoise))
        return colour(Colour::Muted);
    if (role == Qt::ToolTipRole && index.column() != OriginColumn)
        if (const std::string& tip = isMessage ? diagnostic.message : diagnostic.location.file; !tip.empty())
            return asRichText(QString::fromStdString(tip).left(2000));
    return {};
}

QVariant ProblemsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return section == MessageColumn ? tr("Problem") : section == PlaceColumn ? tr("Where") : tr("Said by");
}

} // namespace clyde
