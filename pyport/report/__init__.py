"""Terminal, JSON, Markdown, JUnit and HTML views of one result model."""
