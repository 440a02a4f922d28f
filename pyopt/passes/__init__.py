"""The registry of named passes, pipelines of them, and a thin pass over each transform."""
