#pragma once

#include <QWidget>

#include <string>

class QLineEdit;

namespace clyde {

/// A path, typed or browsed for: of a folder, or of a file if there is a `fileFilter`.
class PathField : public QWidget {
public:
    explicit PathField(const QString& name, const QString& fileFilter = {});

    /// Absolute, or empty. It is taken from the home folder if it is relative or starts with ~.
    std::string path() const;
    void setPath(const std::string& path);
    QLineEdit& field() const { return *m_text; }

private:
    QLineEdit* m_text;
};

} // namespace clyde
