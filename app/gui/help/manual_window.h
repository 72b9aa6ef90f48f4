#pragma once

#include <QWidget>

class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace clyde {

/// The pages of docs/, with a list of them that becomes a list of sections as the user searches.
class ManualWindow : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// "tuning.md", or "tuning.md#limits".
    void open(const QString& link);
    const QString& page() const { return m_page; }

private:
    struct Section {
        QString link;
        QString title;
        QString text;
    };

    void readPages();
    void list();
    void typeset();
    void scrollTo(const QString& anchor);

    std::vector<Section> m_sections;
    QString m_page;
    QLineEdit* m_search;
    QListWidget* m_list;
    QTextBrowser* m_text;
};

} // namespace clyde
