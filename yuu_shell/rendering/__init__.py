"""Markdown, code, maths and charts, as HTML that is safe to show."""
