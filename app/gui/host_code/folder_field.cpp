#include "gui/host_code/folder_field.h"

#include "base/files.h"
#include "gui/theme/icons.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QToolButton>

namespace clyde {

FolderField::FolderField(const QString& name) : m_text(new QLineEdit)
{
    m_text->setAccessibleName(name);
    auto* browse = new QToolButton;
    browse->setIcon(icon("folder"));
    browse->setToolTip(tr("Browse…"));
    browse->setAccessibleName(tr("Browse: %1").arg(name));
    connect(browse, &QToolButton::clicked, this, [this, name] {
        const QString chosen = QFileDialog::getExistingDirectory(this, name, QString::fromStdString(path()));
        if (!chosen.isEmpty())
            m_text->setText(chosen);
    });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_text, 1);
    row->addWidget(browse);
    setFocusProxy(m_text);
}

std::string FolderField::path() const
{
    QString text = m_text->text().trimmed();
    if (text == "~" || text.startsWith("~/"))
        text[0] = '.';
    return text.isEmpty() ? "" : resolvePath(QDir::homePath().toStdString(), text.toStdString());
}

void FolderField::setPath(const std::string& path)
{
    m_text->setText(QString::fromStdString(path));
}

} // namespace clyde
