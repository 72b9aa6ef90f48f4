#include "gui/widgets/path_field.h"

#include "gui/theme/icons.h"
#include "system/files.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QToolButton>

namespace clyde {

PathField::PathField(const QString& name, const QString& fileFilter) : m_text(new QLineEdit)
{
    m_text->setAccessibleName(name);
    auto* browse = new QToolButton;
    browse->setIcon(icon("folder"));
    browse->setToolTip(tr("Browse…"));
    browse->setAccessibleName(tr("Browse: %1").arg(name));
    connect(browse, &QToolButton::clicked, this, [this, name, fileFilter] {
        const QString start = QString::fromStdString(path());
        const QString chosen = fileFilter.isEmpty() ? QFileDialog::getExistingDirectory(this, name, start)
                                                    : QFileDialog::getOpenFileName(this, name, start, fileFilter);
        if (!chosen.isEmpty())
            m_text->setText(chosen);
    });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_text, 1);
    row->addWidget(browse);
    setFocusProxy(m_text);
}

std::string PathField::path() const
{
    QString text = m_text->text().trimmed();
    if (text == "~" || text.startsWith("~/"))
        text[0] = '.';
    return text.isEmpty() ? "" : resolvePath(QDir::homePath().toStdString(), text.toStdString());
}

void PathField::setPath(const std::string& path)
{
    m_text->setText(QString::fromStdString(path));
}

} // namespace clyde
