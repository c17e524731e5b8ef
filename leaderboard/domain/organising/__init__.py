"""Running a benchmark: its definition, dates, finals and moderation."""
