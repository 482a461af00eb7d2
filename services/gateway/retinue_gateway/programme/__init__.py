"""The programme as a whole: the cohort, its questionnaire, and what leaves as a file."""
