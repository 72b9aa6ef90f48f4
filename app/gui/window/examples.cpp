#include "gui/window/examples.h"

#include "base/files.h"

#include <QCoreApplication>
#include <QDir>
#include <QDirIterator>
#include <QStandardPaths>

namespace clyde {
namespace {

QDir bundledExamples()
{
    return {QCoreApplication::applicationDirPath() + "/../share/clyde/examples"};
}

} // namespace

QStringList exampleNames()
{
    return bundledExamples().entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
}

Result<QString> installExample(const QString& name)
{
    const QDir from(bundledExamples().filePath(name));
    const QDir to(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/clyde/examples/" + name);
    if (!from.exists())
        return fail("the example {} is missing from {}", name.toStdString(), bundledExamples().path().toStdString());
    for (QDirIterator files(from.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString original = files.next();
        const QFileInfo copy(to.filePath(from.relativeFilePath(original)));
        if (copy.exists())
            continue;
        QDir().mkpath(copy.path());
        const std::string bytes = CLYDE_TRY(readFile(original.toStdString()));
        CLYDE_TRY(writeFile(copy.filePath().toStdString(), bytes));
    }
    return to.filePath(name + ".cl");
}

} // namespace clyde
