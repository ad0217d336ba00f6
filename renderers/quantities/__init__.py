"""One grammar of numbers and one table of units, for prose and files alike."""
