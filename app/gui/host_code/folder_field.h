#pragma once

#include <QWidget>

class QLineEdit;

namespace clyde {

/// A folder's path, typed or browsed for.
class FolderField : public QWidget {
public:
    explicit FolderField(const QString& name);

    /// Absolute, or empty. It is taken from the home folder if it is relative or starts with ~.
    std::string path() const;
    void setPath(const std::string& path);

private:
    QLineEdit* m_text;
};

} // namespace clyde
