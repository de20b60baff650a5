"""The light and the dark look."""

from dataclasses import asdict, dataclass

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QGuiApplication, QPalette
from PyQt6.QtWidgets import QApplication

SENDING, PAUSED = "#0b7d4d", "#a85a00"
"""Behind white text, in both themes."""


@dataclass(frozen=True)
class Theme:
    page: str
    card: str
    field: str
    line: str
    text: str
    quiet: str
    accent: str
    tint: str
    notice: str


LIGHT = Theme(
    "#eef1f5", "#ffffff", "#e6eaf0", "#cdd4de", "#171b22", "#566070", "#2563d9", "#dbe7fd", "#ffeec7"
)
DARK = Theme(
    "#171b22", "#212731", "#2e3643", "#414b5b", "#eef1f5", "#a3adbd", "#3570e4", "#24385e", "#4d3b12"
)

_STYLE = """
* {{ font-size: {size}px; }}
QLabel[role=title] {{ font-size: {title}px; font-weight: bold; }}
QLabel[role=heading] {{ font-size: {heading}px; font-weight: bold; }}
QLabel[role=quiet] {{ color: {quiet}; }}
QFrame[role=card] {{ background: {card}; border-radius: 12px; }}
QFrame[role=notice] {{ background: {notice}; border-radius: 10px; }}
QPushButton {{ background: {field}; border: 2px solid transparent; border-radius: 8px; padding: 6px 14px; }}
QPushButton:hover, QPushButton:checked {{ background: {tint}; }}
QPushButton[role=primary] {{ background: {accent}; color: white; font-weight: bold; }}
QPushButton[role=switch] {{ font-size: {heading}px; font-weight: bold; padding: 9px; border-color: {line}; }}
QPushButton[role=switch][state=sending] {{ background: {sending}; color: white; }}
QPushButton[role=switch][state=paused] {{ background: {paused}; color: white; }}
QPushButton:focus, QPushButton[role=switch]:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {field}; color: {line}; }}
QComboBox, QLineEdit, QAbstractSpinBox {{ min-height: {row}px; }}
QListWidget, QTreeWidget {{ background: transparent; border: none; outline: none; }}
QListWidget::item {{ padding: 8px; border: 2px solid transparent; border-radius: 8px; }}
QTreeWidget::item {{ padding: 4px; }}
QListWidget::item:hover {{ background: {field}; }}
QListWidget::item:selected, QTreeWidget::item:selected {{ background: {tint}; color: {text}; }}
QListWidget::item:focus {{ border-color: {accent}; }}
QListWidget[role=pages] {{ font-size: {heading}px; }}
QHeaderView::section {{ background: {card}; color: {quiet}; border: none; padding: 4px; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ padding: 8px 18px; margin: 0 6px 8px 0; border: 2px solid transparent; border-radius: 8px; }}
QTabBar::tab:selected {{ background: {tint}; }}
QTabBar::tab:selected:focus {{ border-color: {accent}; }}
QProgressBar {{ background: {field}; border: none; border-radius: 6px; text-align: center; }}
QProgressBar::chunk {{ background: {tint}; border-radius: 6px; }}
"""


def apply_theme(name: str, text_size: int) -> None:
    """Painted widgets take their colours from the palette, so they follow."""
    application, hints = QApplication.instance(), QGuiApplication.styleHints()
    assert isinstance(application, QApplication) and hints
    light = name == "light" or (name == "system" and hints.colorScheme() == Qt.ColorScheme.Light)
    theme, role = LIGHT if light else DARK, QPalette.ColorRole
    palette = QPalette(QColor(theme.field), QColor(theme.page))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.field, (role.AlternateBase,)),
        (theme.quiet, (role.PlaceholderText,)),
        (theme.line, (role.Mid,)),
        (theme.accent, (role.Highlight, role.Accent)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.line))
    sizes = {"size": text_size, "heading": round(1.2 * text_size), "title": round(1.9 * text_size)}
    application.setPalette(palette)
    application.setStyleSheet(
        _STYLE.format(**asdict(theme), **sizes, row=2 * text_size, sending=SENDING, paused=PAUSED)
    )
