"""Lectures for reveal.js. Each is a Markdown file, which refers to a saved lesson's cells."""
