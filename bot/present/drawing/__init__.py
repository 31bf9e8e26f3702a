"""Everything that is drawn: dice, charts and worksheets."""
