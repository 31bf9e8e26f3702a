"""ASCII for the signs that a console without UTF-8 cannot print."""

STAND_INS = {
    # The judge reads these back, so a printed solution can be typed in again.
    "×": "*",
    "÷": "/",
    "−": "-",
    "→": "->",
    "←": "<-",
    "≈": "~",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "±": "+/-",
    "✅": "[OK]",
    "❌": "[X]",
    "🔁": "[=]",
    "⚠": "[!]",
    "✓": "[OK]",
    "✗": "[X]",
    "★": "*",
    "☆": ".",
    "⁻": "-",
    **dict.fromkeys("–—·•", "-"),
    **dict.fromkeys("‘’“”", "'"),
    # One column each, so that drawn dice and bars keep their shape.
    "●": "o",
    "░": ".",
    **dict.fromkeys("█▓▒", "#"),
    **dict.fromkeys("─━", "-"),
    "═": "=",
    **dict.fromkeys("│┃║", "|"),
    **dict.fromkeys("┌┐└┘╔╗╚╝", "+"),
}
