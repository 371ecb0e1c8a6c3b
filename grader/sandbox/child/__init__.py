"""The code that shares a process with a student's program.

It uses the standard library alone, imports as little as it can because every run pays for
that, and is never told what the program should do.
"""
