"""Decides whether two versions of a program agree. `strategy` orders the attempts."""
