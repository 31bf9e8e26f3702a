"""For a teacher and their class: homework, and the report of it or of a paced party."""
