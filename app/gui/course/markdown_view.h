#pragma once

#include <QTextBrowser>

#include <string>

namespace clyde {

/// Markdown that anyone may have written, as tall as its text. HTML in it stays text, pictures come only from PNG and
/// JPEG files inside `folder`, and only web links can be followed, by a click.
class MarkdownView : public QTextBrowser {
    Q_OBJECT

public:
    MarkdownView(const std::string& markdown, const std::string& folder);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void typeset();
    void fitHeight();

    QString m_markdown;
    QString m_folder;
};

} // namespace clyde
