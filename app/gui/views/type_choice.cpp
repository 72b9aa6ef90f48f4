#include "gui/views/type_choice.h"

#include <QMenu>

namespace clyde {

TypeChoice::TypeChoice(const ExperimentContext& context) : m_context(context)
{
    setAccessibleName(tr("Type to view it as"));
    setToolTip(tr("View the same bytes as another type"));
    setAutoRaise(true);
    setPopupMode(InstantPopup);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &TypeChoice::listTypes);
    forget();
}

void TypeChoice::listTypes()
{
    menu()->clear();
    qDeleteAll(menu()->findChildren<QMenu*>());
    const auto offer = [this](QMenu* list, const ElementType& type) {
        list->addAction(QString::fromStdString(type.name), this, [this, type] { choose(type); });
    };
    menu()->addAction(tr("As Declared"), this, [this] { choose({}); });
    menu()->addSeparator();
    for (const int width : {1, 2, 3, 4, 8, 16}) {
        QMenu* list = width == 1 ? menu() : menu()->addMenu(tr("Vectors of %1").arg(width));
        for (int scalar = int(Scalar::Char); scalar <= int(Scalar::Double); ++scalar)
            offer(list, vectorType(Scalar(scalar), width));
    }
    if (const ReportPointer prepared = m_context.prepared(); prepared && prepared->program)
        for (const auto& [name, type] : prepared->program->types)
            if (type.isStruct())
                offer(menu(), type);
}

void TypeChoice::forget()
{
    m_converting.cancel();
    m_viewed.reset();
    m_declared.input.reset();
    setText(m_type ? tr("as %1").arg(m_type->name.c_str()) : tr("as…"));
}

void TypeChoice::choose(std::optional<ElementType> type)
{
    m_type = std::move(type);
    forget();
    emit changed();
}

const BufferData& TypeChoice::viewOf(const BufferData& buffer)
{
    if (std::exchange(m_declared.name, buffer.name) != buffer.name) {
        m_type.reset();
        forget();
    }
    if (m_type && (m_declared.input != buffer.input || m_declared.output != buffer.output)) {
        m_declared = buffer;
        m_converting.start([this, buffer, type = *m_type](const std::stop_token&) {
            return [this, viewed = viewedAs(buffer, type)] {
                if (!viewed) {
                    choose({});
                    return emit refused(tr("Not shown: %1").arg(viewed.error().message.c_str()));
                }
                m_viewed = *viewed;
                emit changed();
            };
        });
    }
    if (m_viewed)
        m_viewed->stale = buffer.stale;
    return m_viewed ? *m_viewed : buffer;
}

std::optional<std::uint64_t> TypeChoice::declaredIndexOf(std::uint64_t index) const
{
    return m_viewed ? std::optional(index * m_viewed->input->type.size / m_declared.input->type.size) : std::nullopt;
}

} // namespace clyde
