#pragma once

#include <QObject>

#include <string>

namespace clyde {

class EditorArea;

/// The folder that the tree, Quick Open and Find in Files work in: the one that the user opened, or else that of the
/// current file. It stays while files below it are visited.
class ProjectFolder : public QObject {
    Q_OBJECT

public:
    ProjectFolder(EditorArea& editors, QObject* parent);

    /// Empty until there is one.
    const std::string& path() const { return m_path; }
    /// It stays whatever the current file, and is the first at the next start.
    void open(const std::string& path);
    /// Relative to the folder, if it is below it.
    QString nameOf(const std::string& file) const;

signals:
    void changed();

private:
    void followCurrent();

    EditorArea& m_editors;
    std::string m_path;
    bool m_isChosen = false;
};

} // namespace clyde
