"""Setting many students' details at once, by ticking or from a file.

The details are electives, exam language, priority, bonus points and test scores.
"""
